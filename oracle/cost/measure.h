// From the plugin's counts for single instructions to the cost of functions and loops.
#ifndef ORACLE_COST_MEASURE_H
#define ORACLE_COST_MEASURE_H

#include "ir/llvm/disassemble.h"
#include "oracle/cost/cost.h"
#include "runners/exec/counts.h"
#include "runners/platform/instruction.h"

// One cost for each run, all of one build. Missed hoists are looked for only if `thorough`.
Cost *measure_runs(Arena *arena, Disassembler *disassembler, const InstructionSet *instructions,
                   const ExecutionCounts *runs, size_t count, bool thorough);

#endif
