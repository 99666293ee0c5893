// <string.h>. Each function reads no further than C lets it.
#include "ir/interp/library/library.h"

// Whether the program learns no more of a result than its sign, or with `zero_only` whether it is
// 0.
static bool is_only_tested(const Inst *call, bool zero_only) {
    FOR_EACH_USE (use, &call->value) {
        const Inst *test = use->user;
        const Constant *bound = test->op == OP_ICMP ? as_constant(inst_operand(test, 1)) : NULL;
        if (!bound)
            return false;
        Predicate predicate = test->predicate;
        bool is_sign =
            (!bound->bits && predicate_is_signed(predicate)) ||
            (bound->bits == 1 && (predicate == ICMP_SLT || predicate == ICMP_SGE)) ||
            (bound->bits == UINT32_MAX && (predicate == ICMP_SGT || predicate == ICMP_SLE));
        bool is_zero = !bound->bits && (predicate == ICMP_EQ || predicate == ICMP_NE);
        if (!is_zero && (zero_only || !is_sign))
            return false;
    }
    return true;
}

// C fixes only the sign. Where an original could tell more, the rest is unknown.
static void set_order(LibraryCall *call, int difference) {
    bool zero_only = call->id == LIBRARY_bcmp;
    bool exact =
        !difference || call->run->optimized || is_only_tested(call->run->step->inst, zero_only);
    uint64_t unknown = exact ? 0 : zero_only ? UINT32_MAX : INT32_MAX;
    call->result = scalar_partly_known((uint32_t)difference, unknown, 32);
}

// An optimizer may load all the bytes at once, but none after the first difference matters.
static bool compare_memory(LibraryCall *call, uint64_t size) {
    InterpRun *run = call->run;
    Scalar left = call->arguments[0], right = call->arguments[1];
    if (size && !(memory_locate(run, &left, size) && memory_locate(run, &right, size)))
        return false;
    spend_fuel_on_bytes(run, BYTES_PER_STEP * size);
    for (uint64_t i = 0; i < size; i++, left.bits++, right.bits++) {
        Scalar a, b;
        if (!memory_read_byte(run, &left, &a) || !memory_read_byte(run, &right, &b))
            return false;
        if (!run->optimized && (a.definedness == POISON || b.definedness == POISON)) {
            call->result = scalar_poison(32);
            return true;
        }
        if (call->result.bits || call->result.unknown)
            continue;
        if (a.unknown || b.unknown)
            call->result = run->optimized ? scalar_unknown(32) : scalar_undef(32);
        else
            set_order(call, (int)a.bits - (int)b.bits);
    }
    return true;
}

static bool compare_strings(LibraryCall *call, uint64_t limit) {
    uint8_t a = 1, b = 1;
    for (uint64_t i = 0; i < limit && a && a == b; i++)
        if (!read_known_byte(call->run, address_plus(call->arguments[0], i), &a) ||
            !read_known_byte(call->run, address_plus(call->arguments[1], i), &b))
            return false;
    set_order(call, a - b);
    return true;
}

static bool find_byte(LibraryCall *call, uint64_t size) {
    const Scalar *x = call->arguments;
    for (uint64_t i = 0; i < size; i++) {
        uint8_t byte;
        if (!require_number(call->run, &x[1]) ||
            !read_known_byte(call->run, address_plus(x[0], i), &byte))
            return false;
        if (byte == (uint8_t)x[1].bits) {
            call->result = address_plus(x[0], i);
            break;
        }
    }
    return true;
}

bool call_memory_function(LibraryCall *call) {
    InterpRun *run = call->run;
    const Scalar *x = call->arguments, *size = &x[call->id == LIBRARY_bzero ? 1 : 2];
    if (!scalar_is_number(size))
        return stop_at_unknown(run, size, "the size is not known");
    switch (call->id) {
    case LIBRARY_memcmp:
    case LIBRARY_bcmp:
        return compare_memory(call, size->bits);
    case LIBRARY_memchr:
        return find_byte(call, size->bits);
    case LIBRARY_bzero:
        return copy_memory(run, OP_MEMSET, x[0], (Scalar){0}, size->bits);
    case LIBRARY_memset:
        call->result = x[0];
        return copy_memory(run, OP_MEMSET, x[0], x[1], size->bits);
    default:
        call->result = address_plus(x[0], call->id == LIBRARY_mempcpy ? size->bits : 0);
        return copy_memory(run, call->id == LIBRARY_memmove ? OP_MEMMOVE : OP_MEMCPY, x[0], x[1],
                           size->bits);
    }
}

// The functions that scan their first argument. The host's do the work.
static bool search_string(LibraryCall *call) {
    const Scalar *x = call->arguments;
    LibraryId id = call->id;
    bool for_character = id == LIBRARY_strchr || id == LIBRARY_strrchr;
    const char *text = read_string(call->run, x[0], SIZE_MAX), *found;
    if (!text || (for_character && !require_number(call->run, &x[1])))
        return false;
    const char *other = for_character ? "" : read_string(call->run, x[1], SIZE_MAX);
    if (!other)
        return false;
    if (id == LIBRARY_strspn || id == LIBRARY_strcspn) {
        call->result.bits = id == LIBRARY_strspn ? strspn(text, other) : strcspn(text, other);
        return true;
    }
    if (for_character)
        found =
            id == LIBRARY_strchr ? strchr(text, (char)x[1].bits) : strrchr(text, (char)x[1].bits);
    else
        found = id == LIBRARY_strstr ? strstr(text, other) : strpbrk(text, other);
    if (found)
        call->result = address_plus(x[0], (uint64_t)(found - text));
    return true;
}

static bool copy_string(LibraryCall *call, uint64_t limit) {
    InterpRun *run = call->run;
    const Scalar *x = call->arguments;
    bool appends = call->id == LIBRARY_strcat || call->id == LIBRARY_strncat;
    const char *start = appends ? read_string(run, x[0], SIZE_MAX) : "";
    const char *text = start ? read_string(run, x[1], limit) : NULL;
    if (!text)
        return false;
    uint64_t length = strlen(text), zeros = call->id == LIBRARY_strncpy ? limit - length : 1;
    Scalar to = address_plus(x[0], strlen(start)), end = address_plus(to, length);
    const MemoryObject *object = object_of(run, &to);
    if (object && object == object_of(run, &x[1]) && !run->optimized &&
        x[1].bits < end.bits + zeros && x[0].bits <= x[1].bits + length)
        return undefined(run, "a string is copied onto itself");
    call->result = call->id == LIBRARY_stpcpy ? end : x[0];
    return write_bytes(run, to, text, length) &&
           copy_memory(run, OP_MEMSET, end, (Scalar){0}, zeros);
}

// A wchar_t has 32 bits on both targets.
static bool measure_wide_string(LibraryCall *call) {
    for (Scalar at = call->arguments[0], letter;; at.bits += sizeof(uint32_t)) {
        if (!memory_load_lane(call->run, &at, type_int(32), 1, &letter) ||
            !require_number(call->run, &letter))
            return false;
        if (!letter.bits)
            return true;
        spend_fuel_on_bytes(call->run, BYTES_PER_STEP);
        call->result.bits++;
    }
}

bool call_string_function(LibraryCall *call) {
    const Function *function = VEC_LAST(&call->run->frames).routine->function;
    size_t last = function->param_count - 1;
    bool limited = function->params[last].value.type == type_int(64);
    if (limited && !require_number(call->run, &call->arguments[last]))
        return false;
    uint64_t limit = limited ? call->arguments[last].bits : UINT64_MAX;
    switch (call->id) {
    case LIBRARY_strlen:
    case LIBRARY_strnlen: {
        const char *text = read_string(call->run, call->arguments[0], limit);
        call->result.bits = text ? strlen(text) : 0;
        return text;
    }
    case LIBRARY_wcslen:
        return measure_wide_string(call);
    case LIBRARY_strcmp:
    case LIBRARY_strncmp:
        return compare_strings(call, limit);
    case LIBRARY_strcpy:
    case LIBRARY_stpcpy:
    case LIBRARY_strncpy:
    case LIBRARY_strcat:
    case LIBRARY_strncat:
        return copy_string(call, limit);
    default:
        return search_string(call);
    }
}
