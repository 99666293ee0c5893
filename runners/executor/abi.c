#include "runners/executor/abi.h"

#include "support/bits.h"

typedef struct Convention {
    size_t integer_registers;
    bool floats_spill_to_integers;
    unsigned extends_to;  // signext and zeroext fill this many bits
    const char *kept[27]; // in the order of the guest's assembly; ends with NULL
} Convention;

static const Convention CONVENTIONS[ARCH_COUNT] = {
    [ARCH_RISCV64] = {.integer_registers = 8,
                      .floats_spill_to_integers = true,
                      .extends_to = 64,
                      .kept = {"s0",  "s1",  "s2",  "s3",  "s4",  "s5",  "s6",   "s7",  "s8",
                               "s9",  "s10", "s11", "gp",  "tp",  "fs0", "fs1",  "fs2", "fs3",
                               "fs4", "fs5", "fs6", "fs7", "fs8", "fs9", "fs10", "fs11"}},
    [ARCH_X86_64] = {.integer_registers = 6,
                     .extends_to = 32,
                     .kept = {"rbx", "rbp", "r12", "r13", "r14", "r15"}},
};

static uint64_t with_junk_above(uint64_t bits, unsigned width) {
    return (bits & bits_mask(width)) | (JUNK & ~bits_mask(width));
}

static uint64_t widen(Arch arch, const Param *param, bool from_c, uint64_t bits) {
    unsigned width = param->value.type->bits;
    Extension extension = param->extension;
    if (from_c && param->value.type->kind == TYPE_INT) {
        if (arch == ARCH_RISCV64 && width == 32)
            extension = EXTEND_SIGN;
        else if (extension == EXTEND_NONE)
            extension = EXTEND_ZERO;
    }
    if (extension == EXTEND_NONE)
        return with_junk_above(bits, width);
    bits = extension == EXTEND_SIGN ? (uint64_t)bits_signed(bits, width) : bits & bits_mask(width);
    return with_junk_above(bits, width > 32 ? 64 : CONVENTIONS[arch].extends_to);
}

size_t abi_pass_arguments(Arch arch, const Function *function, bool from_c,
                          const uint64_t *arguments, GuestCall *call, uint64_t *stack) {
    const Convention *convention = &CONVENTIONS[arch];
    for (size_t i = 0; i < COUNT_OF(call->integers); i++)
        call->integers[i] = call->floats[i] = JUNK;
    size_t integers = 0, floats = 0, words = 0;
    for (size_t i = 0; i < function->param_count; i++) {
        const Type *type = function->params[i].value.type;
        bool is_float = type->kind == TYPE_FLOAT;
        uint64_t bits = widen(arch, &function->params[i], from_c, arguments[i]);
        uint64_t nan_box = arch == ARCH_RISCV64 ? ~bits_mask(type->bits) : 0;
        if (is_float && floats < COUNT_OF(call->floats))
            call->floats[floats++] = bits | nan_box;
        else if (integers < convention->integer_registers &&
                 (!is_float || convention->floats_spill_to_integers))
            call->integers[integers++] = bits;
        else
            stack[words++] = bits;
    }
    return words;
}

uint64_t abi_result(const Function *function, const GuestRegisters *returned) {
    const Type *type = function->return_type;
    return (type->kind == TYPE_FLOAT ? returned->floating : returned->integer) &
           bits_mask(type->bits);
}

const char *abi_unrestored_register(Arch arch, uint64_t stack_pointer,
                                    const GuestRegisters *returned) {
    if (returned->stack_pointer != stack_pointer)
        return "the stack pointer";
    const char *const *names = CONVENTIONS[arch].kept;
    for (size_t i = 0; names[i]; i++)
        if (returned->kept[i] != CANARY + i)
            return names[i];
    return NULL;
}
