#include "ir/analysis/phi.h"

Value *phi_only_value(const Inst *phi) {
    Value *only = NULL;
    for (size_t i = 0; i < phi->operand_count; i++) {
        Value *input = inst_operand(phi, i);
        if (input == &phi->value)
            continue;
        if (only && !value_same(only, input))
            return NULL;
        only = input;
    }
    return only;
}
