// The attributes of a call, from its arguments to its result. Those of the call site and those of
// the callee hold together.
#include "ir/interp/control/control.h"
#include "ir/interp/memory/memory.h"

#define THROUGH_POINTER_ATTRIBUTES                                                                 \
    (ATTR_NOALIAS | ATTR_READNONE | ATTR_READONLY | ATTR_WRITEONLY | ATTR_CAPTURES | ATTR_NOFREE | \
     ATTR_INITIALIZES | ATTR_DEAD_ON_RETURN | ATTR_DEAD_ON_UNWIND)

// The arguments of a call, in `run->transfer`, one by one.
typedef struct ArgumentCursor {
    const Inst *call; // NULL for the outermost
    const Function *callee;
    size_t index;
    AttributePair pair;
    const Type *type;
    Scalar *words;
    size_t word_count;
} ArgumentCursor;

static ArgumentCursor arguments_of(const InterpRun *run, const DecodedInst *call,
                                   const Routine *callee) {
    return (ArgumentCursor){
        .call = call ? call->inst : NULL, .callee = callee->function, .words = run->transfer};
}

static bool next_argument(const InterpRun *run, ArgumentCursor *at) {
    size_t i = at->index++;
    if (i >= (at->call ? inst_argument_count(at->call) : at->callee->param_count))
        return false;
    at->pair = (AttributePair){at->call ? call_argument_attributes(at->call, i) : &no_attributes,
                               i < at->callee->param_count ? &at->callee->params[i].attributes
                                                           : &no_attributes};
    at->type = at->call ? inst_operand(at->call, i)->type : at->callee->params[i].value.type;
    at->words += at->word_count;
    at->word_count = word_count(at->type, run->values.vscale);
    return true;
}

// Of all arguments together.
static uint64_t argument_flags(const DecodedInst *call, const Routine *callee) {
    const Function *function = callee->function;
    const CallSite *site = call ? call->inst->site : NULL;
    uint64_t flags = 0;
    for (size_t i = 0; i < function->param_count; i++)
        flags |= function->params[i].attributes.flags;
    for (size_t i = 0; site && i < site->argument_count; i++)
        flags |= site->arguments[i].flags;
    return flags;
}

// The `align` of a callee's byval parameter is that of the copy alone.
static bool pass_by_value(InterpRun *run, const ArgumentCursor *at) {
    return check_value_attributes(run, (AttributePair){at->pair.site, &no_attributes}, at->type,
                                  at->words, 0);
}

bool attributes_pass(InterpRun *run, const Routine *callee) {
    if (symbol_is_absent(run, &callee->function->value))
        return invalid(run, VIOLATION_OPERATION,
                       "the callee is an extern_weak that nothing defines");
    // An optimizer may remove or merge such calls, whatever else the body does.
    if (run->step && callee->function->first && !callee->is_model &&
        (function_has(callee->function, ATTR_ALLOCKIND) ||
         attributes_have(call_site_attributes(run->step->inst), ATTR_ALLOCKIND)))
        return unsupported(run, "unsupported: attribute allockind on a definition");
    if (!argument_flags(run->step, callee))
        return true;
    for (ArgumentCursor at = arguments_of(run, run->step, callee); next_argument(run, &at);) {
        // Nothing checks that a callee deserves `speculatable`, which rules out what these promise.
        if (run->optimized && run->step && function_has(callee->function, ATTR_SPECULATABLE))
            at.pair.callee = &no_attributes;
        if (pair_flags(at.pair) &&
            !(pair_flags(at.pair) & ATTR_BYVAL
                  ? pass_by_value(run, &at)
                  : check_value_attributes(run, at.pair, at.type, at.words, 0)))
            return false;
    }
    return true;
}

static bool copy_by_value(InterpRun *run, AttributePair pair, Scalar *address) {
    const Attributes *set = attributes_have(pair.callee, ATTR_BYVAL) ? pair.callee : pair.site;
    uint32_t align = pair.site->align > pair.callee->align ? pair.site->align : pair.callee->align;
    Scalar source = *address;
    MemoryAccess to = {.address = address, .size = set->type->size, .write = true};
    MemoryAccess from = {.address = &source, .size = to.size};
    to.object = local_new(run, to.size, align ? align : set->type->align, address);
    return to.object && (!to.size || (access_begin(run, &from, 1) && bytes_copy(run, &to, &from)));
}

// The callee may load from an sret and store to it, and `writable` stands for a store.
static bool check_writable(InterpRun *run, AttributePair pair, const Scalar *address) {
    const Attributes *sret = attributes_have(pair.callee, ATTR_SRET) ? pair.callee : pair.site;
    MemoryAccess access = {.address = address,
                           .size = dereferenceable_size(pair, address),
                           .write = true,
                           .implied = true};
    if (!access.size)
        return true;
    if (!access_locate(run, &access))
        return false;
    if (run->optimized)
        return true;
    access.object->lent_writable = true;
    if (attributes_have(sret, ATTR_SRET) && !sret->align &&
        address_is_aligned(run, address, sret->type->align) != CERTAINLY)
        return undefined(run, "an sret argument is not aligned for its type");
    return !(pair_flags(pair) & ATTR_WRITABLE) || access_check(run, &access);
}

static bool open_argument(InterpRun *run, const ArgumentCursor *at, bool restricted) {
    const Frame *frame = &VEC_LAST(&run->frames);
    AttributePair pair = {at->pair.site,
                          callee_binds(run, frame->routine) ? at->pair.callee : &no_attributes};
    // To its caller, a call only reads a byval argument.
    if (pair_flags(at->pair) & ATTR_BYVAL)
        pair.site = &no_attributes;
    if (!restricted && !(pair_flags(pair) & THROUGH_POINTER_ATTRIBUTES))
        return true;
    for (size_t i = 0; i < at->word_count; i++)
        if (!argument_open(run, pair, &at->words[i]))
            return false;
    return true;
}

// After all scopes are open.
static bool note_argument(InterpRun *run, const ArgumentCursor *at) {
    Frame *frame = &VEC_LAST(&run->frames);
    uint64_t flags = pair_flags(at->pair);
    for (size_t i = 0; i < at->word_count; i++) {
        frame->state.defined_arguments &= at->words[i].definedness == DEFINED;
        if (flags & ATTR_RETURNED && type_equal(at->type, at->callee->return_type) &&
            run->memory.returned.count == frame->state.first_returned + i)
            VEC_PUSH(run->arena, &run->memory.returned, at->words[i]);
    }
    if (at->type->kind != TYPE_PTR || flags & ATTR_BYVAL)
        return true;
    uint64_t size =
        dereferenceable_size((AttributePair){&no_attributes, at->pair.callee}, at->words);
    if (size && at->callee->first &&
        !check_dereferenceable(run, at->words, size, run->frames.count))
        return false;
    return !(flags & (ATTR_SRET | ATTR_WRITABLE)) || check_writable(run, at->pair, at->words);
}

bool attributes_enter(InterpRun *run) {
    Frame *frame = &VEC_LAST(&run->frames);
    const MemoryState *memory = &run->memory;
    CallState *state = &frame->state;
    *state = (CallState){.started = ++run->last_serial,
                         .first_scope = (uint32_t)memory->scopes.count,
                         .scope_end = (uint32_t)memory->scopes.count,
                         .restricted = frame->call ? frame[-1].state.restricted : 0,
                         .defined_arguments = frame_has(frame, ATTR_NOCREATEUNDEFORPOISON),
                         .first_stored = (uint32_t)memory->stored.count,
                         .first_declaration = (uint32_t)memory->declarations.count,
                         .first_returned = (uint32_t)memory->returned.count};
    uint64_t flags = argument_flags(frame->call, frame->routine);
    const ArgumentCursor first = arguments_of(run, frame->call, frame->routine);
    for (ArgumentCursor at = first; flags & ATTR_BYVAL && next_argument(run, &at);)
        if (pair_flags(at.pair) & ATTR_BYVAL && !copy_by_value(run, at.pair, at.words))
            return false;
    restrict_call(run);
    bool restricted = state->memory.argument != state->memory.other;
    for (ArgumentCursor at = first; (flags || restricted) && next_argument(run, &at);)
        if (type_lane(at.type)->kind == TYPE_PTR && !open_argument(run, &at, restricted))
            return false;
    state->scope_end = (uint32_t)memory->scopes.count;
    for (ArgumentCursor at = first; (flags || state->defined_arguments) && next_argument(run, &at);)
        if (!note_argument(run, &at))
            return false;
    return true;
}

static AttributePair result_pair(const Frame *frame) {
    return (AttributePair){frame->call ? inst_attributes(frame->call->inst) : &no_attributes,
                           &frame->routine->function->result_attributes};
}

// A caller may use the argument in place of the result.
static bool check_returned(InterpRun *run, const Frame *frame) {
    const Scalar *argument = run->memory.returned.items + frame->state.first_returned;
    for (size_t i = 0; i < run->memory.returned.count - frame->state.first_returned; i++) {
        Scalar *result = &run->transfer[i];
        Certainty same = words_are_equal(&argument[i], result);
        if (same == CERTAINLY_NOT && !(run->optimized && frame->routine->is_model))
            return undefined(run, "the result is not the argument that is marked as returned");
        if (same != CERTAINLY && !run->optimized && argument[i].definedness >= result->definedness)
            *result = argument[i];
    }
    return true;
}

// A noalias result is a new allocation.
static bool check_fresh(InterpRun *run, const Frame *frame) {
    AttributePair pair = result_pair(frame);
    if (!callee_binds(run, frame->routine) || !(pair_flags(pair) & ATTR_NOALIAS))
        return true;
    const MemoryObject *object = object_of(run, run->transfer);
    if (!object || (object->serial > frame->state.started && (run->optimized || !object->escaped)))
        return true;
    return undefined(run, "a noalias result points to memory that the caller can reach otherwise");
}

bool attributes_return(InterpRun *run) {
    const Frame *frame = &VEC_LAST(&run->frames);
    size_t count = word_count(frame->routine->function->return_type, run->values.vscale);
    bool has_returned = run->memory.returned.count > frame->state.first_returned;
    if (run->memory.other_linking && !has_returned)
        replace_weak_result(run, frame, run->transfer);
    for (size_t i = 0; frame->state.defined_arguments && i < count; i++)
        if (run->transfer[i].definedness != DEFINED)
            return undefined(run, "a nocreateundeforpoison function returns poison or undef");
    return (!has_returned || check_returned(run, frame)) && (!count || check_fresh(run, frame));
}

void attributes_leave(InterpRun *run, bool unwinding) {
    const Frame *frame = &VEC_LAST(&run->frames);
    const Type *type = unwinding ? type_void() : frame->routine->function->return_type;
    if (frame->state.first_scope < frame->state.scope_end)
        arguments_close(run, run->transfer, word_count(type, run->values.vscale), unwinding);
    run->memory.declarations.count = frame->state.first_declaration;
    run->memory.returned.count = frame->state.first_returned;
}

// The bytes that `allocsize` promises of the current step's result.
static uint64_t allocation_size(const InterpRun *run, const Attributes *set) {
    uint64_t size = step_operand(run, (size_t)set->size_param)->bits;
    if (set->count_param != NO_PARAM &&
        __builtin_mul_overflow(size, step_operand(run, (size_t)set->count_param)->bits, &size))
        return UINT64_MAX;
    return size;
}

// An optimizer turns allocsize and allocalign into attributes of the result, so an original must
// keep them. The library does by itself.
static bool check_allocation(InterpRun *run, const Frame *frame) {
    const Inst *call = frame->call->inst;
    const Function *callee = frame->routine->function;
    Scalar *result = run->transfer;
    if (is_null(result))
        return true;
    for (size_t i = 0; i < callee->param_count; i++) {
        uint64_t align = step_operand(run, i)->bits;
        if ((param_has(&callee->params[i], ATTR_ALLOCALIGN) ||
             attributes_have(call_argument_attributes(call, i), ATTR_ALLOCALIGN)) &&
            !(is_power_of_two(align) && address_is_aligned(run, result, align) == CERTAINLY))
            *result = scalar_poison(64);
    }
    if (!frame_has(frame, ATTR_ALLOCSIZE))
        return true;
    const Attributes *site = call_site_attributes(call);
    uint64_t size =
        allocation_size(run, attributes_have(site, ATTR_ALLOCSIZE) ? site : &callee->attributes);
    return !size || check_dereferenceable(run, result, size, 0);
}

bool attributes_receive(InterpRun *run, const Frame *frame) {
    if (frame->routine->function->return_type == type_ptr() && frame->call && !run->optimized &&
        !frame->routine->library && !check_allocation(run, frame))
        return false;
    AttributePair pair = result_pair(frame);
    if (run->optimized && frame->call && function_has(frame->routine->function, ATTR_SPECULATABLE))
        pair.callee = &no_attributes;
    return check_value_attributes(run, pair, frame->routine->function->return_type, run->transfer,
                                  run->frames.count);
}
