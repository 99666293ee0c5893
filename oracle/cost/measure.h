// From the plugin's counts for single instructions to the cost of functions and loops.
#ifndef ORACLE_COST_MEASURE_H
#define ORACLE_COST_MEASURE_H

#include "ir/llvm/disassemble.h"
#include "oracle/cost/cost.h"
#include "runners/census.h"
#include "runners/platform/arch.h"

// One cost for each census, all of one build. Missed hoists are looked for only if `thorough`.
Cost *measure_runs(Arena *arena, Disassembler *disassembler, Arch arch, const Census *censuses,
                   size_t count, bool thorough);

#endif
