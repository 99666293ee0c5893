#include "runners/exec/bare/abi.h"

#include "support/bits.h"

static uint64_t with_junk_above(uint64_t bits, unsigned width) {
    return (bits & bits_mask(width)) | (JUNK & ~bits_mask(width));
}

static uint64_t widen(const Platform *platform, const Param *param, bool from_c, uint64_t bits) {
    unsigned width = param->value.type->bits;
    Extension extension = attributes_extension(&param->attributes);
    if (from_c && param->value.type->kind == TYPE_INT) {
        if (platform->convention.sign_extends_32_bits && width == 32)
            extension = EXTEND_SIGN;
        else if (extension == EXTEND_NONE)
            extension = EXTEND_ZERO;
    }
    if (extension == EXTEND_NONE)
        return with_junk_above(bits, width);
    bits = extension == EXTEND_SIGN ? (uint64_t)bits_signed(bits, width) : bits & bits_mask(width);
    return with_junk_above(bits, width > 32 ? 64 : platform->convention.extends_to);
}

bool abi_is_scalar(const Function *function) {
    for (size_t i = 0; i < function->param_count; i++)
        if (!type_is_basic(function->params[i].value.type) ||
            function->params[i].attributes.flags & ATTR_BYVAL)
            return false;
    return function->convention == CONVENTION_C &&
           (function->return_type == type_void() || type_is_basic(function->return_type));
}

size_t abi_pass_arguments(const Platform *platform, const Function *function, bool from_c,
                          const uint64_t *arguments, GuestCall *call, uint64_t *stack) {
    const ScalarAbi *convention = &platform->convention;
    for (size_t i = 0; i < COUNT_OF(call->integers); i++)
        call->integers[i] = call->floats[i] = JUNK;
    size_t integers = 0, floats = 0, words = 0;
    for (size_t i = 0; i < function->param_count; i++) {
        const Type *type = function->params[i].value.type;
        bool is_float = type->kind == TYPE_FLOAT;
        uint64_t bits = widen(platform, &function->params[i], from_c, arguments[i]);
        uint64_t nan_box = convention->boxes_floats ? ~bits_mask(type->bits) : 0;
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

const char *abi_unrestored_register(const Platform *platform, uint64_t stack_pointer,
                                    const GuestRegisters *returned) {
    if (returned->stack_pointer != stack_pointer)
        return "the stack pointer";
    const char *const *names = platform->convention.kept;
    for (size_t i = 0; names[i]; i++)
        if (returned->kept[i] != CANARY + i)
            return names[i];
    return NULL;
}
