// Short instruction sequences for integers: 32 bits from lui and addi, and then perhaps one shift.
#include "ir/compiler/riscv64/riscv64.h"

#include "support/bits.h"

static void add_step(ConstantPlan *plan, RiscvOp op, int64_t immediate) {
    plan->steps[plan->count].op = op;
    plan->steps[plan->count++].immediate = immediate;
}

static ConstantPlan plan_32_bits(int64_t number) {
    ConstantPlan plan = {0};
    if (!fits_signed(number, 32))
        return plan;
    int64_t low = bits_signed(number, RV_IMMEDIATE_BITS);
    int64_t high = ((number - low) >> RV_IMMEDIATE_BITS) & 0xfffff;
    if (high)
        add_step(&plan, RV_LUI, high);
    // Just below 2^31 the upper part is negative, and only addiw wraps back.
    if (low || !high)
        add_step(&plan, high ? RV_ADDIW : RV_ADDI, low);
    return plan;
}

static void try_shifted(ConstantPlan *best, int64_t start, RiscvOp shift, int amount) {
    ConstantPlan plan = plan_32_bits(start);
    if (!plan.count || (best->count && best->count <= plan.count + 1))
        return;
    add_step(&plan, shift, amount);
    *best = plan;
}

ConstantPlan riscv_plan_constant(int64_t number) {
    ConstantPlan best = plan_32_bits(number);
    if (best.count)
        return best;
    int trailing = __builtin_ctzll(number);
    int leading = __builtin_clzll(number);
    try_shifted(&best, number >> trailing, RV_SLLI, trailing);
    try_shifted(&best, (int64_t)((uint64_t)number << leading | bits_mask(leading)), RV_SRLI,
                leading);
    return best;
}
