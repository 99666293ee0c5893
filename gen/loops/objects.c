// A loop nest works on one to three objects, mostly of one shape, so that its accesses meet.
#include "gen/loops/objects.h"

#include "gen/loops/constructs/condition.h"
#include "gen/loops/constructs/expression.h"
#include "gen/loops/constructs/memory.h"
#include "gen/loops/memory/heap.h"
#include "gen/loops/scope.h"

enum { ANY_LASTING_ORIGIN = ORIGIN_ARGUMENT | ORIGIN_GLOBAL | ORIGIN_LOCAL, FEW_ELEMENTS = 4 };
enum { VECTOR_ALIGN = 16 };

const char *symbol_name(FunctionGen *g, const char *stem) {
    const Module *module = g->program->module;
    const char *name;
    do
        name = arena_printf(g->arena, "%s%u", stem, g->program->symbol_count++);
    while (g->program->extends_module &&
           (module_find_global(module, name) || module_find_function(module, name)));
    return name;
}

static const Type *object_type(FunctionGen *g, const Shape *shape, unsigned count) {
    return count == 1 ? shape->type : type_array(g->program->module->types, shape->type, count);
}

Global *add_global(FunctionGen *g, const char *stem, const Shape *shape, unsigned count) {
    return global_new(g->program->module, symbol_name(g, stem), object_type(g, shape, count));
}

static Pointee gen_struct_array(FunctionGen *g, unsigned origin) {
    const Shapes *shapes = &g->program->shapes;
    return (Pointee){coin(g) ? shapes->inner : shapes->outer, 2 * FEW_ELEMENTS, .origins = origin};
}

Pointee gen_pointee(FunctionGen *g, unsigned origin) {
    static const unsigned counts[] = {1, 1, 1, 2, 2, 4, 8, 8, 8};
    const Shapes *shapes = &g->program->shapes;
    if (g->conflict && happens(g, P_CELL_IS_WHOLE_OBJECT))
        return (Pointee){shapes->usual, 1, .origins = origin};
    if (happens_with(g, WITH(UNIONS), P_UNION_OBJECT))
        return (Pointee){shapes->any, happens(g, P_SINGLE_STRUCT) ? 1 : 4, .origins = origin};
    if (happens_with(g, WITH(COMMON_STARTS), P_HEAD_OBJECT))
        return (Pointee){shapes->head, 1, .origins = origin};
    if (happens_with(g, WITH(STRUCT_COPIES), P_STRUCT_ARRAY))
        return gen_struct_array(g, origin);
    if (happens_with(g, WITH(STRUCTS), P_STRUCT_OBJECT)) {
        const Shape *shape = coin(g) ? shapes->inner : shapes->outer;
        return (Pointee){shape, happens(g, P_SINGLE_STRUCT) ? 1 : 4, .origins = origin};
    }
    const Shape *shape = happens(g, P_UNUSUAL_ELEMENT) ? shape_of_type(shapes, pick_type(g)) : NULL;
    unsigned count = happens_with(g, WITH(UNROLLED), P_UNROLLED_ARRAY) ? 32
                     : happens_with(g, WITH(PIECES), P_OBJECT_HAS_PIECES)
                         ? 8
                         : RNG_PICK(g->rng, counts);
    return (Pointee){shape ? shape : shapes->usual, count, .origins = origin};
}

static Root root_new(FunctionGen *g, Value *address, Pointee pointee) {
    return (Root){address, arena_copy(g->arena, &pointee, sizeof pointee)};
}

static Global *filled_global(FunctionGen *g, const char *stem, const Pointee *pointee) {
    Global *global = add_global(g, stem, pointee->shape, pointee->count);
    global->bytes = random_contents(g->arena, g->rng, pointee->shape, pointee->count);
    if (happens(g, P_GLOBAL_IS_OVERALIGNED))
        global->align = VECTOR_ALIGN;
    return global;
}

void gen_global(FunctionGen *g) {
    Pointee pointee = gen_pointee(g, ORIGIN_GLOBAL);
    Global *global = filled_global(g, "g", &pointee);
    global->internal = happens(g, P_INTERNAL_GLOBAL);
    VEC_PUSH(g->arena, &g->program->globals, root_new(g, &global->value, pointee));
}

Root gen_table(FunctionGen *g) {
    Pointee pointee = {g->program->shapes.usual, 2 * FEW_ELEMENTS, .origins = ORIGIN_GLOBAL};
    return root_new(g, &filled_global(g, "g", &pointee)->value, pointee);
}

static const Known *open_own_global(FunctionGen *g, Pointee pointee) {
    return remember_pointer(g, &filled_global(g, "g", &pointee)->value, 0, pointee);
}

const Known *open_new_global(FunctionGen *g, const Shape *shape) {
    return open_own_global(g, (Pointee){shape, 1, .origins = ORIGIN_GLOBAL});
}

const Known *open_struct_array(FunctionGen *g) {
    return open_own_global(g, gen_struct_array(g, ORIGIN_GLOBAL));
}

bool store_in_new_global(FunctionGen *g, Value *value) {
    const Shape *shape = shape_of_type(&g->program->shapes, value->type);
    // A declared function may read any global, and must not find a NaN there.
    if (!shape || (value->type->kind == TYPE_FLOAT && g->program->features & WITH(CALLS)))
        return false;
    note_access(g, ORIGIN_GLOBAL, ACCESS_WRITE);
    build_store(&g->at, value, &add_global(g, "out", shape, 1)->value);
    return true;
}

static Root gen_constant_global(FunctionGen *g) {
    Pointee pointee = gen_pointee(g, ORIGIN_GLOBAL);
    bool is_string = happens(g, P_STRING_CONSTANT);
    if (is_string) {
        pointee.shape = shape_of_type(&g->program->shapes, type_int(8));
        pointee.count = coin(g) ? 4 : 8;
    }
    pointee.writable = REACH_NEVER;
    pointee.unchanging = true;
    Global *global = filled_global(g, is_string ? ".str." : "table", &pointee);
    global->constant = true;
    global->internal = is_string || below(g, 2);
    if (!global->internal && has(g, WITH(WEAK_SYMBOLS)))
        global->linkage = LINKAGE_WEAK;
    for (unsigned i = 0; is_string && i < pointee.count; i++)
        global->bytes[i] = i + 1 < pointee.count ? 'a' + global->bytes[i] % 26 : 0;
    return root_new(g, &global->value, pointee);
}

static Root local_new(FunctionGen *g, Pointee pointee) {
    Value *local = build_alloca(g->function, object_type(g, pointee.shape, pointee.count));
    return root_new(g, named(local, "local"), pointee);
}

Root gen_local(FunctionGen *g, unsigned origins) {
    return local_new(g, gen_pointee(g, origins));
}

static Value *size_of(FunctionGen *g, Root root) {
    return number(g, type_int(64), pointee_size(root.pointee));
}

static bool is_few_scalars(Root root) {
    return root.pointee->count <= FEW_ELEMENTS && root.pointee->shape->field_count == 0;
}

// Leaves the scope as it is: the address is not for others to use.
static Place place_of_element(FunctionGen *g, Root root, unsigned index) {
    const Known *scope = g->scope;
    const Known whole = {root.address, .pointee = root.pointee};
    Place place = place_of(g, element_at(g, &whole, number(g, type_int(64), index), 0));
    g->scope = scope;
    return place;
}

void initialize_object(FunctionGen *g, Root root) {
    if (is_few_scalars(root)) {
        for (unsigned i = 0; i < root.pointee->count; i++) {
            Place place = place_of_element(g, root, i);
            store_to(g, &place, gen_operand(g, place.type, current_level(g), 0));
        }
    } else if (happens(g, P_FILL_WITH_BYTE)) {
        bool is_boolean = root.pointee->shape->type == type_int(1);
        Value *byte = number(g, type_int(8), below(g, is_boolean ? 2 : 64));
        write_block(g, OP_MEMSET, root.address, byte, size_of(g, root));
    } else {
        Global *contents = filled_global(g, "init", root.pointee);
        contents->constant = contents->internal = true;
        note_access(g, ORIGIN_GLOBAL, ACCESS_READ);
        write_block(g, OP_MEMCPY, root.address, &contents->value, size_of(g, root));
    }
}

static void reveal_contents(FunctionGen *g, Root root) {
    if (is_few_scalars(root)) {
        for (unsigned i = 0; i < root.pointee->count; i++) {
            Place place = place_of_element(g, root, i);
            consume(g, load_from(g, &place));
        }
        return;
    }
    Global *copy = add_global(g, "out", root.pointee->shape, root.pointee->count);
    note_access(g, ORIGIN_GLOBAL, ACCESS_READ_WRITE);
    write_block(g, OP_MEMCPY, &copy->value, root.address, size_of(g, root));
}

void reveal_object(FunctionGen *g, Root root) {
    reveal_contents(g, root);
    if (as_op(root.address, OP_CALL))
        release_heap_object(g, root);
}

static void bring_into_scope(FunctionGen *g, Root root) {
    remember(g, root.address, 0)->pointee = root.pointee;
}

static void open_local(FunctionGen *g, RootVec *hidden) {
    Root root = gen_local(g, ORIGIN_LOCAL);
    if (happens_with(g, WITH(DEAD_GUARDS), P_UNINITIALIZED_LOCAL)) {
        Pointee uninitialized = *root.pointee;
        uninitialized.readable = uninitialized.writable = REACH_NEVER;
        root = root_new(g, root.address, uninitialized);
    } else {
        initialize_object(g, root);
        VEC_PUSH(g->arena, hidden, root);
    }
    bring_into_scope(g, root);
}

static void open_global(FunctionGen *g, RootVec *hidden) {
    const RootVec *globals = &g->program->globals;
    if (globals->count == 0)
        gen_global(g);
    Root root = globals->items[below(g, globals->count)];
    if (as_global(root.address)->internal)
        VEC_PUSH(g->arena, hidden, root);
    bring_into_scope(g, root);
}

// No input can set it or see it, so it is revealed like a local.
static void open_thread_local(FunctionGen *g, RootVec *hidden) {
    Pointee pointee = gen_pointee(g, ORIGIN_GLOBAL);
    Global *global = filled_global(g, "tls", &pointee);
    global->per_thread = true;
    global->internal = !happens(g, P_EXTERNAL_THREAD_LOCAL);
    Root root = root_new(g, build_unary(&g->at, OP_THREADLOCAL_ADDRESS, &global->value), pointee);
    VEC_PUSH(g->arena, hidden, root);
    bring_into_scope(g, root);
}

void open_object(FunctionGen *g, RootVec *hidden) {
    enum { GLOBAL, ARGUMENT, LOCAL, THREAD_LOCAL, HEAP, CONSTANT };
    const unsigned weights[] = {
        [GLOBAL] = 1 + weight_of(g, WITH(GLOBALS), 20),
        [ARGUMENT] = g->arguments.count ? weight_of(g, WITH(ARGUMENTS), 30) : 0,
        [LOCAL] = weight_of(g, WITH(LOCALS), 20),
        [THREAD_LOCAL] = weight_of(g, WITH(THREAD_LOCALS), 30),
        [HEAP] = weight_of(g, WITH(HEAP), 25) + weight_of(g, WITH(RETYPING), 60),
        [CONSTANT] = weight_of(g, WITH(CONSTANTS), 14),
    };
    switch (rng_weighted(g->rng, weights, COUNT_OF(weights))) {
    case GLOBAL:
        open_global(g, hidden);
        break;
    case ARGUMENT:
        bring_into_scope(g, g->arguments.items[below(g, g->arguments.count)]);
        break;
    case LOCAL:
        open_local(g, hidden);
        break;
    case HEAP:
        VEC_PUSH(g->arena, hidden, gen_heap_object(g));
        bring_into_scope(g, VEC_LAST(hidden));
        break;
    case THREAD_LOCAL:
        open_thread_local(g, hidden);
        break;
    default:
        bring_into_scope(g, gen_constant_global(g));
    }
}

// What is still known of a pointer that may have come from anywhere.
static Pointee blurred(const Pointee *pointee) {
    return (Pointee){pointee->shape, pointee->count, pointee->readable, pointee->writable,
                     .origins = ANY_LASTING_ORIGIN};
}

static const Known *gen_part(FunctionGen *g) {
    const Known *pointer = gen_pointer(g, current_level(g), ACCESS_READ, 1);
    return pointer && coin(g) ? gen_scalar_pointer(g, pointer, 0) : pointer;
}

// A pointer, and in scope another object that could take its place.
static const Known *gen_part_with_rival(FunctionGen *g, RootVec *hidden) {
    const Known *part = gen_part(g);
    if (!part || happens(g, P_NO_RIVAL))
        return part;
    Pointee pointee = {part->pointee->shape, part->pointee->count, .origins = ORIGIN_GLOBAL};
    if (!happens_with(g, WITH(LOCALS), P_LOCAL_RIVAL)) {
        bring_into_scope(g, root_new(g, &filled_global(g, "g", &pointee)->value, pointee));
        return part;
    }
    pointee.origins = ORIGIN_LOCAL;
    Root local = local_new(g, pointee);
    initialize_object(g, local);
    VEC_PUSH(g->arena, hidden, local);
    bring_into_scope(g, local);
    return part;
}

static void open_choice(FunctionGen *g, RootVec *hidden) {
    const Known *first = gen_part_with_rival(g, hidden);
    if (!first)
        return;
    Root root = root_new(g, first->value, blurred(first->pointee));
    if (coin(g)) {
        variable_new(g, "p", first->value)->pointee = root.pointee;
        Value *other = coin(g) ? pick_other_pointer(g, root.pointee, first->value) : NULL;
        if (other)
            variable_new(g, "q", other)->pointee = root.pointee;
        return;
    }
    Value *second = pick_other_pointer(g, root.pointee, first->value);
    if (second) {
        root.address = named(build_select(&g->at, gen_test(g, 0), first->value, second), "p");
        bring_into_scope(g, root);
    }
}

static void open_slot(FunctionGen *g, RootVec *hidden) {
    const Known *first = gen_part_with_rival(g, hidden);
    if (!first)
        return;
    bool is_local = coin(g);
    Pointee cell = {g->program->shapes.pointer, 1,
                    .origins = is_local ? ORIGIN_LOCAL : ORIGIN_GLOBAL,
                    .target = root_new(g, NULL, blurred(first->pointee)).pointee};
    Value *slot;
    if (is_local) {
        slot = named(build_alloca(g->function, type_ptr()), "slot");
    } else {
        // Internal, because it may be left pointing at a local.
        slot = &add_global(g, "slot", cell.shape, 1)->value;
        as_global(slot)->internal = true;
    }
    Place place = place_of(g, remember_pointer(g, slot, 0, cell));
    Value *other = coin(g) ? pick_other_pointer(g, cell.target, first->value) : NULL;
    store_to(g, &place, other ? other : first->value);
}

void open_flawed_arguments(FunctionGen *g) {
    for (size_t i = 0; i < g->arguments.count; i++)
        if (g->arguments.items[i].pointee->writable != REACH_ANY &&
            happens_with(g, WITH(DEAD_GUARDS) | WITH(VALID_GUARDS), P_OPEN_FLAWED_ARGUMENT))
            bring_into_scope(g, g->arguments.items[i]);
}

RootVec open_objects(FunctionGen *g) {
    RootVec hidden = {0};
    if (!has(g, WITH(LOADS) | WITH(STORES) | WITH(UPDATES) | WITH(BLOCK_COPIES) | WITH(CALLS) |
                    WITH(CONSTANTS) | WITH(STRUCT_COPIES) | WITH(OVERLAYS) | WITH(CHOICES) |
                    WITH(PIECES)))
        return hidden;
    open_flawed_arguments(g);
    if (has(g, WITH(DEAD_GUARDS)) && happens_with(g, WITH(CONSTANTS), P_OPEN_CONSTANT))
        bring_into_scope(g, gen_constant_global(g));
    for (unsigned count = between(g, 1, draw(g, R_MOST_OBJECTS)); count > 0; count--)
        open_object(g, &hidden);
    if (has(g, WITH(POINTER_CHOICE)))
        open_choice(g, &hidden);
    if (has(g, WITH(POINTER_SLOTS)))
        open_slot(g, &hidden);
    return hidden;
}

static bool is_slot(const Known *known, const void *unused) {
    (void)unused;
    return known->pointee && known->pointee->target;
}

// As code with two buffers does after each trip.
static bool swap_pointers(FunctionGen *g) {
    for (Variable *second = g->variables + 1; second < g->variables + g->variable_count; second++)
        if (second->pointee && second->pointee == second[-1].pointee) {
            Value *first = second[-1].value;
            second[-1].value = second->value;
            second->value = first;
            return true;
        }
    return false;
}

bool retarget_pointer(FunctionGen *g) {
    if (happens(g, P_POINTERS_SWAP) && swap_pointers(g))
        return true;
    gen_part(g);
    const Known *slot = pick_known(g, current_level(g), is_slot, NULL);
    Value *target = slot ? pick_other_pointer(g, slot->pointee->target, NULL) : NULL;
    if (target) {
        Place place = place_of(g, slot);
        store_to(g, &place, target);
        return true;
    }
    for (size_t i = g->variable_count; i-- > 0;) {
        Variable *variable = &g->variables[i];
        if (variable->pointee &&
            (target = pick_other_pointer(g, variable->pointee, variable->value))) {
            variable->value = target;
            return true;
        }
    }
    return false;
}
