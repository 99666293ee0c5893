// A copy is a load and a store of the struct's type, which C prints as an assignment, or a memcpy
// as clang writes it.
#include "gen/loops/memory/copies.h"

#include "gen/loops/constructs/expression.h"
#include "gen/loops/objects.h"
#include "gen/loops/scope.h"

typedef VEC(TbaaField) TbaaFieldVec;

static void list_fields(Arena *arena, const Shape *shape, uint64_t offset, TbaaFieldVec *fields) {
    if (!shape->field_count || shape->is_union) {
        TbaaTag tag = {.base = shape->tag, .access = shape->tag};
        VEC_PUSH(arena, fields,
                 (TbaaField){offset, shape->type->size, arena_copy(arena, &tag, sizeof tag)});
        return;
    }
    for (size_t i = 0; i < shape->field_count; i++)
        list_fields(arena, shape->fields[i], offset + shape->type->offsets[i], fields);
}

void copy_struct(FunctionGen *g, const Known *to, const Known *from) {
    const Shape *shape = to->pointee->shape;
    note_access(g, from->pointee->origins, ACCESS_READ);
    note_access(g, to->pointee->origins, ACCESS_WRITE);
    if (happens(g, P_COPIED_AS_VALUE)) {
        build_store(&g->at, build_load(&g->at, shape->type, from->value), to->value);
        return;
    }
    // Without tags, objects of any shapes may overlap in part.
    bool is_tagged = has(g, WITH(TYPE_TAGS)) && !from->pointee->is_retyped;
    write_block(g, is_tagged ? OP_MEMCPY : OP_MEMMOVE, to->value, from->value,
                number(g, type_int(64), shape->type->size));
    TbaaFieldVec fields = {0};
    if (!is_tagged)
        return;
    list_fields(g->arena, shape, 0, &fields);
    AccessMetadata metadata = {.fields = fields.items, .field_count = fields.count};
    g->at.block->last->metadata = arena_copy(g->arena, &metadata, sizeof metadata);
}

typedef struct StructNeed {
    Reachability reach;
    const Known *partner; // if not NULL, it is to be copied to this
} StructNeed;

static bool is_struct(const Known *known, const void *wanted) {
    const StructNeed *need = wanted;
    const Pointee *pointee = known->pointee;
    if (!pointee || !pointee->shape->field_count)
        return false;
    if (!need->partner)
        return pointee->writable <= need->reach;
    return known->value != need->partner->value && pointee->readable <= need->reach &&
           pointee->shape == need->partner->pointee->shape;
}

static bool is_counter_below(const Known *known, const void *bound) {
    return known->is_induction && known->bound && known->bound <= *(const unsigned *)bound;
}

static Value *gen_position(FunctionGen *g, unsigned bound, unsigned level) {
    const Known *counter =
        happens(g, P_COPIED_AT_COUNTER) ? pick_known(g, level, is_counter_below, &bound) : NULL;
    return convert(g, counter ? counter->value : gen_below(g, bound, level), type_int(64));
}

static const Known *one_of(FunctionGen *g, const Known *structs, unsigned level) {
    unsigned count = structs->pointee->count;
    return count > 1 ? element_at(g, structs, gen_position(g, count, level), level) : structs;
}

// Fields of the structs are often set or read next to a copy.
static void touch_field(FunctionGen *g, const Known *pointer, unsigned level) {
    Place place = place_of(g, gen_scalar_pointer(g, pointer, level));
    if (pointer->pointee->writable <= g->reach && happens(g, P_TOUCHED_BY_STORE)) {
        store_to(g, &place, gen_operand(g, place.type, level, 0));
        return;
    }
    Value *value = load_from(g, &place);
    if (!happens(g, P_TOUCHED_FIELD_IS_STORED) || !store_in_new_global(g, value))
        consume(g, value);
}

// Two structs of one shape. The first may be written.
static void pick_ends(FunctionGen *g, const Known *whole, unsigned level, const Known *ends[2]) {
    unsigned count = whole->pointee->count;
    if (count > 1 && happens(g, P_COPIED_FROM_NEIGHBOUR)) {
        Value *index = gen_position(g, count - 1, level);
        Value *next = build_binary(&g->at, OP_ADD, index, number(g, index->type, 1));
        bool upward = coin(g);
        ends[upward] = element_at(g, whole, index, level);
        ends[!upward] = element_at(g, whole, next, level);
        return;
    }
    const Known *other = pick_known(g, level, is_struct, &(StructNeed){g->reach, whole});
    if (!other)
        other = open_new_global(g, whole->pointee->shape);
    bool is_written = other->pointee->writable <= g->reach && coin(g);
    ends[is_written] = one_of(g, whole, level);
    ends[!is_written] = one_of(g, other, level);
}

// A copy goes directly or by way of a third struct, which may also pass the old contents back.
static void copy_between(FunctionGen *g, const Known *const ends[2]) {
    enum { DIRECT, THROUGH_THIRD, SAVES_OLD, SWAPS };
    bool may_swap = ends[1]->pointee->writable <= g->reach;
    unsigned kind = choose_among(g, W_STRUCT_COPY, may_swap ? UINT32_MAX : ~(1U << SWAPS));
    if (kind == DIRECT) {
        copy_struct(g, ends[0], ends[1]);
        return;
    }
    const Known *third = open_new_global(g, ends[0]->pointee->shape);
    copy_struct(g, third, ends[kind == THROUGH_THIRD]);
    copy_struct(g, ends[0], kind == THROUGH_THIRD ? third : ends[1]);
    if (kind == SWAPS)
        copy_struct(g, ends[1], third);
}

static const Known *pick_structs(FunctionGen *g, unsigned level) {
    const Known *known = pick_known(g, level, is_struct, &(StructNeed){.reach = g->reach});
    if (known && (known->pointee->count > 1 || happens(g, P_LONE_STRUCT_IS_COPIED)))
        return known;
    return open_struct_array(g);
}

bool gen_struct_copy(FunctionGen *g, size_t size) {
    (void)size;
    unsigned level = current_level(g) ? between(g, 1, current_level(g)) : 0;
    const Known *ends[2];
    pick_ends(g, pick_structs(g, level), level, ends);
    if (happens(g, P_FIELD_IS_TOUCHED_FIRST))
        touch_field(g, ends[coin(g)], level);
    copy_between(g, ends);
    for (unsigned left = choose(g, W_FIELDS_TOUCHED); left > 0; left--)
        touch_field(g, ends[coin(g)], level);
    return true;
}
