// Arithmetic of the C library, with errno and the rounding mode.
#include "ir/interp/library/library.h"

bool call_integer_function(LibraryCall *call) {
    const Function *function = VEC_LAST(&call->run->frames).routine->function;
    const Scalar *x = call->arguments;
    unsigned width = function->params[0].value.type->bits;
    if (!scalar_is_number(x)) {
        call->result = scalar_unknown(function->return_type->bits);
        call->result.definedness = call->run->optimized ? DEFINED : x->definedness;
        return true;
    }
    int64_t number = bits_signed(x->bits, width);
    switch (call->id) {
    case LIBRARY_abs:
    case LIBRARY_labs:
    case LIBRARY_llabs:
        call->result = x->bits == UINT64_C(1) << (width - 1)
                           ? doubtful(call->run, width)
                           : (Scalar){.bits = (uint64_t)(number < 0 ? -number : number)};
        break;
    case LIBRARY_isdigit:
        call->result.bits = number >= '0' && number <= '9';
        break;
    case LIBRARY_isascii:
        call->result.bits = x->bits < 128;
        break;
    case LIBRARY_toascii:
        call->result.bits = x->bits & 127;
        break;
    default:
        call->result.bits = (uint64_t)__builtin_ffsll(number);
    }
    return true;
}

static bool locate_errno(InterpRun *run, Scalar *address) {
    Scalar *known = &run->control.error_number;
    if (!known->from.slot &&
        !object_allocate_heap(run, sizeof(int32_t), sizeof(int32_t), true, known))
        return false;
    *address = *known;
    return true;
}

bool call_environment(LibraryCall *call) {
    return locate_errno(call->run, &call->result);
}

bool call_maths(LibraryCall *call) {
    return unsupported(call->run, "unsupported: a maths function");
}
