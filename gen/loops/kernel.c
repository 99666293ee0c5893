// Plans a kernel's parameters, then writes its nests one after another. The nests share only the
// running result, so a store or call in one does not stop motion in the next.
#include "gen/loops/kernel.h"

#include "gen/loops/constructs/call.h"
#include "gen/loops/constructs/expression.h"
#include "gen/loops/constructs/loop.h"
#include "gen/loops/constructs/memory.h"
#include "gen/loops/flow.h"
#include "gen/loops/objects.h"
#include "gen/loops/scope.h"

static void draw_types(FunctionGen *g) {
    ModuleGen *program = g->program;
    const Type **types = program->types;
    size_t count = 0;
    bool is_wide = chance(g, 50);
    types[count++] = type_int(is_wide ? 64 : 32);
    types[count++] = type_int(is_wide ? 32 : 64);
    if (has(g, WITH(NARROW))) {
        types[count++] = type_int(8);
        types[count++] = type_int(16);
        if (chance(g, 25))
            types[0] = types[between(g, 2, 3)];
    }
    for (unsigned odd = has(g, WITH(ODD_WIDTHS)) ? 2 : 0; odd > 0; odd--)
        types[count++] = type_int(between(g, 1, 63));
    if (has(g, WITH(FLOATS))) {
        bool is_double = chance(g, 60);
        types[count++] = is_double ? type_float() : type_double();
        types[count++] = is_double ? type_double() : type_float();
    }
    program->type_count = count;
}

FunctionGen begin_program(Arena *arena, Rng *rng, ModuleGen *program) {
    FunctionGen base = {.arena = arena, .rng = rng, .program = program};
    FunctionGen *g = &base;
    g->features = program->features;
    draw_types(g);
    g->usual_type = program->types[0];
    const Type *stored =
        sometimes(g, WITH(FLOATS), 35) ? program->types[program->type_count - 1] : g->usual_type;
    program->shapes = shapes_new(program->module->types, rng, stored, has(g, WITH(FLOATS)),
                                 program->has_short_floats);
    program->max_trips = has(g, WITH(SHORT_LOOPS)) ? 2 : has(g, WITH(LONG_LOOPS)) ? 15 : 5;
    for (size_t i = 0; i < COUNT_OF(program->big_constants); i++) {
        uint64_t bits = rng_next(rng);
        program->big_constants[i] = bits >> (16 * (bits % 4));
    }
    if (has(g, WITH(GLOBALS) | WITH(CALLS) | WITH(HELPERS)))
        for (unsigned count = between(g, 1, 3); count > 0; count--)
            gen_global(g);
    return base;
}

static Parameter plan_pointer(FunctionGen *g) {
    Parameter parameter = {ROLE_POINTER, type_ptr(), .pointee = gen_pointee(g, ORIGIN_ARGUMENT)};
    Pointee *pointee = &parameter.pointee;
    Reachability guard = sometimes(g, WITH(VALID_GUARDS), 35)  ? REACH_VALID
                         : sometimes(g, WITH(DEAD_GUARDS), 30) ? REACH_NEVER
                                                               : REACH_ANY;
    if (guard != REACH_ANY) {
        parameter.flaw = (Flaw)between(g, FLAW_NULL, FLAW_READ_ONLY);
        pointee->writable = guard;
        pointee->readable = parameter.flaw == FLAW_READ_ONLY ? REACH_ANY : guard;
    } else if (chance(g, 10)) {
        parameter.flaw = FLAW_READ_ONLY;
        pointee->writable = REACH_NEVER;
        pointee->unchanging = true;
    } else {
        parameter.shared = sometimes(g, WITH(OVERLAP), 85);
    }
    return parameter;
}

static void plan_parameters(FunctionGen *g, Kernel *kernel) {
    Parameter *parameters = kernel->parameters;
    const Type *secret = g->usual_type->bits >= 32 ? g->usual_type : type_int(32);
    for (Role role = ROLE_TRIPS; role <= ROLE_VALID; role++)
        parameters[kernel->count++] = (Parameter){role, .type = secret};
    parameters[kernel->count++] = (Parameter){ROLE_DATA, .type = g->usual_type};
    const Type *last = g->program->types[g->program->type_count - 1];
    if (last->kind == TYPE_FLOAT)
        parameters[kernel->count++] = (Parameter){ROLE_DATA, .type = last};
    for (unsigned count = between(g, 1, 2); count > 0; count--)
        parameters[kernel->count++] = (Parameter){ROLE_DATA, .type = pick_passable_type(g)};
    for (unsigned count = has(g, WITH(ARGUMENTS)) ? between(g, 1, 4) : 0; count > 0; count--)
        parameters[kernel->count++] = plan_pointer(g);
    // Any of them may end up in a register or on the stack.
    for (size_t i = chance(g, 50) ? kernel->count : 0; i > 1; i--) {
        size_t other = below(g, i);
        Parameter moved = parameters[other];
        parameters[other] = parameters[i - 1];
        parameters[i - 1] = moved;
    }
}

static void add_pointer_attributes(FunctionGen *g, Param *param, const Parameter *plan) {
    const Type *element = plan->pointee.shape->type;
    bool is_mapped = plan->flaw != FLAW_NULL && plan->flaw != FLAW_UNMAPPED;
    attributes_set(&param->attributes, ATTR_NOALIAS, !plan->shared && chance(g, 70));
    attributes_set(&param->attributes, ATTR_NONNULL, plan->flaw != FLAW_NULL && chance(g, 40));
    if (!chance(g, 70))
        return;
    attributes_set_align(&param->attributes, (uint32_t)element->align);
    if (is_mapped)
        attributes_set_dereferenceable(&param->attributes, plan->flaw == FLAW_SHORT
                                                               ? short_size(plan)
                                                               : pointee_size(&plan->pointee));
}

static void bind_parameter(FunctionGen *g, Param *param, const Parameter *plan) {
    static const char *const names[] = {"n", "few", "zero", "valid", "x", "p"};
    Value *value = named(&param->value, names[plan->role]);
    Value **secrets[] = {&g->secrets.trips, &g->secrets.few, &g->secrets.zero, &g->secrets.valid};
    if (plan->role <= ROLE_VALID) {
        *secrets[plan->role] = value;
    } else if (plan->role == ROLE_DATA) {
        remember(g, value, 0);
    } else {
        VEC_PUSH(g->arena, &g->arguments, (Root){value, &plan->pointee});
        if (has(g, WITH(ATTRIBUTES)))
            add_pointer_attributes(g, param, plan);
    }
}

static size_t pick_nest_size(FunctionGen *g) {
    return chance(g, 60) ? between(g, 4, 20) : between(g, 20, 60);
}

Kernel *gen_kernel(const FunctionGen *base, const char *name, size_t size) {
    FunctionGen state = *base, *g = &state;
    Kernel *kernel = NEW(g->arena, Kernel);
    plan_parameters(g, kernel);
    const Type *types[MAX_KERNEL_PARAMS];
    for (size_t i = 0; i < kernel->count; i++)
        types[i] = kernel->parameters[i].type;
    g->function = kernel->function = add_function(g, name, type_int(64), types, kernel->count);
    g->function->attributes.flags = ATTR_NOINLINE;
    if (sometimes(g, WITH(WEIGHTS), 85))
        g->function->entry_count = between(g, 1, 5000);
    g->at = builder_at_end(block_new(g->function, "entry"));
    for (size_t i = 0; i < kernel->count; i++)
        bind_parameter(g, &g->function->params[i], &kernel->parameters[i]);
    remember(g, g->secrets.few, 0)->bound = MAX_FEW + 1;
    if (chance(g, 50))
        remember(g, g->secrets.trips, 0)->bound = g->program->max_trips + 1;

    variable_new(g, "acc", number(g, type_int(64), below(g, 10)));
    g->leave = label_new(g, "done");
    do {
        size_t nest_size = pick_nest_size(g);
        gen_nest(g, nest_size < size - written(g) ? nest_size : size - written(g));
    } while (written(g) < size);
    if (label_is_used(g->leave)) {
        jump_to(g, g->leave);
        place_label(g, g->leave);
    }
    build_ret(&g->at, g->variables[0].value);
    declare_effects(g);
    return kernel;
}
