// A set of registers for each point of a function. Each operation on the points from `from` up to,
// but without, `to` takes logarithmic time, however many values are live across them.
#ifndef IR_COMPILER_REGALLOC_TIMELINE_H
#define IR_COMPILER_REGALLOC_TIMELINE_H

#include "ir/compiler/machine/mir.h"

typedef struct Timeline Timeline;

// Starts with the `count` given sets, or empty if `sets` is NULL.
Timeline *timeline_new(Arena *arena, const RegSet *sets, uint32_t count);
void timeline_add(Timeline *timeline, uint32_t from, uint32_t to, RegSet regs);
void timeline_remove(Timeline *timeline, uint32_t from, uint32_t to, RegSet regs);
// The members of `regs` that none of the points has.
RegSet timeline_absent(const Timeline *timeline, uint32_t from, uint32_t to, RegSet regs);
// The first of the points that has a member of `regs`, or `to`.
uint32_t timeline_find(const Timeline *timeline, uint32_t from, uint32_t to, RegSet regs);

#endif
