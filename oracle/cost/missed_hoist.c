// A report must mean that moving the instruction before its loop, into a register that nothing else
// wants, would be legal and save work. Each test here errs toward silence.
#include "oracle/cost/missed_hoist.h"

#include "ir/analysis/alias.h"

enum {
    LEAST_EXECUTIONS = 8,
    LEAST_EXECUTIONS_PER_ENTRY = 4, // pays for the hoisted copy, and for saving a register
    LEAST_FREE_REGISTERS = 2,       // the compiler may keep one for itself
    LONGEST_CHAIN = 10,             // of instructions that build one constant
    STEPS_PER_CANDIDATE = 20000,
};

typedef struct HoistSearch {
    const CountedFlow *flow;
    const Listing *listing;
    const RegisterRoles *roles;
    const FlowNode *graph;
    // A walk over the graph, which visits each node once.
    uint32_t *visited, walk;
    NodeList waiting;
    NodeList users;
    int steps_left;
} HoistSearch;

static RegisterMask written_at(const HoistSearch *search, uint32_t node) {
    const MachineOperation *operation = &search->listing->operations[node];
    return operation->control == CONTROL_CALL ? ~search->roles->callee_saved : operation->writes;
}

static void visit_all(HoistSearch *search, const NodeList *nodes) {
    for (uint32_t i = 0; i < nodes->count; i++) {
        uint32_t node = nodes->items[i];
        if (search->visited[node] != search->walk)
            node_list_add(&search->waiting, node);
        search->visited[node] = search->walk;
    }
}

static void begin_walk(HoistSearch *search, const NodeList *nodes) {
    search->walk++;
    search->waiting.count = 0;
    visit_all(search, nodes);
}

// The one instruction whose value of the register reaches `user`, or NO_NODE.
static uint32_t sole_definition(HoistSearch *search, uint32_t user, RegisterMask reg) {
    uint32_t found = NO_NODE;
    begin_walk(search, &search->graph[user].predecessors);
    while (search->waiting.count) {
        uint32_t node = search->waiting.items[--search->waiting.count];
        bool defines = written_at(search, node) & reg;
        if (--search->steps_left < 0 || (defines ? found != NO_NODE : node == 0))
            return NO_NODE;
        if (defines)
            found = node;
        else
            visit_all(search, &search->graph[node].predecessors);
    }
    return user == 0 ? NO_NODE : found;
}

static bool may_give_constant(const HoistSearch *search, uint32_t node) {
    Product product = search->listing->operations[node].product;
    const Counts *counts = &search->flow->nodes[node].counts;
    return product == PRODUCT_LOAD
               ? counts->instructions && counts->constant_loads == counts->instructions
               : product != PRODUCT_OTHER;
}

// How many of the loop's instructions build the node's value; 0 unless it is a constant.
static unsigned constant_chain(HoistSearch *search, const Loop *loop, uint32_t last) {
    uint32_t chain[LONGEST_CHAIN] = {last};
    unsigned length = 1, inside = 0;
    for (unsigned i = 0; i < length; i++) {
        if (!may_give_constant(search, chain[i]))
            return 0;
        inside += loop_has_node(search->flow->forest, loop, chain[i]);
        for (RegisterMask left = search->listing->operations[chain[i]].reads; left;
             left &= left - 1) {
            uint32_t source = sole_definition(search, chain[i], left & -left);
            if (source == NO_NODE || length == LONGEST_CHAIN)
                return 0;
            chain[length++] = source;
        }
    }
    return inside;
}

// Whether a copy would have to take the definition's place, since this instruction needs the value
// in that very register.
static bool pins(const HoistSearch *search, uint32_t node, RegisterMask reg) {
    const MachineOperation *operation = &search->listing->operations[node];
    if (listing_calls_at(search->listing, node))
        return reg & search->roles->arguments;
    if (operation->control == CONTROL_STOP)
        return reg & search->roles->results;
    return search->listing->instructions->two_address && reg & operation->reads & operation->writes;
}

// Whether all users could read the value from any other register.
static bool can_be_renamed(HoistSearch *search, uint32_t definition, RegisterMask reg) {
    search->users.count = 0;
    begin_walk(search, &search->graph[definition].successors);
    while (search->waiting.count) {
        uint32_t node = search->waiting.items[--search->waiting.count];
        if (--search->steps_left < 0 || pins(search, node, reg))
            return false;
        if (search->listing->operations[node].reads & reg)
            node_list_add(&search->users, node);
        if (!(written_at(search, node) & reg))
            visit_all(search, &search->graph[node].successors);
    }
    for (uint32_t i = 0; i < search->users.count; i++)
        if (sole_definition(search, search->users.items[i], reg) != definition)
            return false;
    return search->users.count > 0;
}

// Those that the function never names, and that would survive the loop.
static RegisterMask free_registers(const HoistSearch *search, const Loop *loop) {
    const Listing *listing = search->listing;
    const RegisterRoles *roles = search->roles;
    RegisterMask unused = roles->allocatable & ~listing->mentioned & ~roles->results;
    // An argument may pass through to a callee without being named.
    if (listing->calls)
        unused &= ~roles->arguments;
    for (uint32_t i = 0; i < loop->nodes.count; i++)
        if (listing_calls_at(listing, loop->nodes.items[i]))
            return unused & roles->callee_saved;
    return unused;
}

static void try_node(HoistSearch *search, const Loop *loop, uint32_t node, RegisterMask unused,
                     MissedHoist *worst) {
    const MachineOperation *operation = &search->listing->operations[node];
    bool floating = operation->writes & FLOAT_REGISTERS;
    unsigned free_count =
        (unsigned)__builtin_popcountll(unused & (floating ? FLOAT_REGISTERS : ~FLOAT_REGISTERS));
    if (free_count < LEAST_FREE_REGISTERS)
        return;
    search->steps_left = STEPS_PER_CANDIDATE;
    // Compilers rightly treat one short instruction as no dearer than a copy, unless it brings the
    // value over from an integer register.
    bool crosses = floating && operation->reads & ~FLOAT_REGISTERS;
    unsigned least_chain = operation->product == PRODUCT_PURE && !crosses ? 2 : 1;
    if (constant_chain(search, loop, node) < least_chain ||
        !can_be_renamed(search, node, operation->writes))
        return;
    *worst = (MissedHoist){.function = search->listing->function->name,
                           .offset = operation->code.offset,
                           .instruction = operation->code.text,
                           .executions = search->flow->nodes[node].counts.instructions,
                           .trips = search->flow->nodes[loop->header].counts.instructions,
                           .floating = floating,
                           .loaded = operation->product == PRODUCT_LOAD,
                           .free_registers = free_count};
}

static void search_loop(HoistSearch *search, const Loop *loop, MissedHoist *worst) {
    const CountedFlow *flow = search->flow;
    uint64_t trips = flow->nodes[loop->header].counts.instructions;
    uint64_t entries = counted_flow_entries(flow, loop);
    RegisterMask unused = free_registers(search, loop);
    for (uint32_t i = 0; i < loop->nodes.count; i++) {
        uint32_t node = loop->nodes.items[i];
        uint64_t executions = flow->nodes[node].counts.instructions;
        if (executions > worst->executions && executions >= LEAST_EXECUTIONS &&
            2 * executions >= trips && executions >= LEAST_EXECUTIONS_PER_ENTRY * entries &&
            flow->forest->innermost[node] == loop && may_give_constant(search, node))
            try_node(search, loop, node, unused, worst);
    }
}

void find_missed_hoist(Arena *scratch, const CountedFlow *flow, MissedHoist *worst) {
    const Listing *listing = flow->listing;
    HoistSearch search = {.flow = flow,
                          .listing = listing,
                          .roles = &listing->instructions->roles,
                          .graph = flow->forest->graph->nodes,
                          .visited = NEW_ARRAY(scratch, uint32_t, listing->count),
                          .waiting = node_list_new(scratch, listing->count),
                          .users = node_list_new(scratch, listing->count)};
    for (uint32_t i = 0; i < flow->forest->loop_count; i++)
        search_loop(&search, flow->forest->loops[i], worst);
}

static bool must_repeat_and_may_read_constant(AliasAnalysis *analysis, const Inst *inst) {
    if (inst->op != OP_LOAD || (!(inst->flags & FLAG_VOLATILE) && inst->ordering < ORDER_MONOTONIC))
        return false;
    const Location *location = footprint_of(analysis, inst).locations;
    for (size_t i = 0; i < location->origin_count; i++) {
        const Value *origin = location->origins[i].value;
        if (as_global(origin) ? as_global(origin)->constant : !as_op(origin, OP_ALLOCA))
            return true;
    }
    return location->origin_count == 0;
}

bool may_reload_constant_on_purpose(Arena *arena, const Module *module) {
    bool has_constants = false;
    for (size_t i = 0; i < module->globals.count; i++)
        has_constants |= module->globals.items[i]->constant;
    for (size_t i = 0; has_constants && i < module->functions.count; i++) {
        AliasAnalysis *analysis = alias_analysis_new(arena);
        FOR_EACH_BLOCK (block, module->functions.items[i])
            FOR_EACH_INST (inst, block)
                if (must_repeat_and_may_read_constant(analysis, inst))
                    return true;
    }
    return false;
}
