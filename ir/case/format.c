// Parses each conversion of a printf format, fetches its arguments, and lets the host's C library
// format it.
#include "ir/case/format.h"

#include "support/bits.h"

enum { FIELD_LIMIT = 4096, NO_PRECISION = -1 };

typedef struct Conversion {
    char flags[8];
    int width;
    int precision;
    unsigned bits; // of an integer argument
    char letter;
} Conversion;

// A width or a precision: digits, or `*` for the next argument.
static bool parse_field(const char **at, const FormatSource *source, int *field) {
    *field = 0;
    if (**at == '*') {
        uint64_t bits;
        ++*at;
        if (!source->next_number(source->context, FORMAT_INT, &bits))
            return false;
        *field = (int)bits_signed(bits, 32);
    } else {
        for (; **at >= '0' && **at <= '9' && *field <= FIELD_LIMIT; ++*at)
            *field = *field * 10 + (**at - '0');
    }
    return *field >= -FIELD_LIMIT && *field <= FIELD_LIMIT;
}

static unsigned parse_length(const char **at) {
    static const struct {
        const char *text;
        unsigned bits;
    } lengths[] = {{"hh", 8}, {"h", 16}, {"ll", 64}, {"l", 64}, {"j", 64}, {"z", 64}, {"t", 64}};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        size_t size = strlen(lengths[i].text);
        if (strncmp(*at, lengths[i].text, size) == 0) {
            *at += size;
            return lengths[i].bits;
        }
    }
    return 32;
}

static bool parse_conversion(const char **at, const FormatSource *source, Conversion *conversion) {
    *conversion = (Conversion){.precision = NO_PRECISION};
    for (size_t count = 0; **at && strchr("-+ #0", **at); ++*at)
        if (!strchr(conversion->flags, **at))
            conversion->flags[count++] = **at;
    if (!parse_field(at, source, &conversion->width))
        return false;
    if (**at == '.') {
        ++*at;
        if (!parse_field(at, source, &conversion->precision))
            return false;
    }
    conversion->bits = parse_length(at);
    conversion->letter = *(*at)++;
    return conversion->letter != '\0';
}

// The pattern is assembled from checked parts.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
static void emit(StrBuf *out, const Conversion *conversion, const char *middle, ...) {
    char pattern[24] = "%";
    *stpcpy(stpcpy(pattern + 1, conversion->flags), middle) = conversion->letter;
    va_list arguments;
    va_start(arguments, middle);
    strbuf_vprintf(out, pattern, arguments);
    va_end(arguments);
}
#pragma GCC diagnostic pop

static bool convert(StrBuf *out, const Conversion *conversion, const FormatSource *source) {
    int width = conversion->width, precision = conversion->precision;
    char letter = conversion->letter;
    uint64_t bits;
    if (letter == '%') {
        strbuf_putc(out, '%');
    } else if (strchr("diouxX", letter)) {
        FormatArgument kind = conversion->bits == 64 ? FORMAT_LONG : FORMAT_INT;
        if (!source->next_number(source->context, kind, &bits))
            return false;
        bits = strchr("di", letter) ? (uint64_t)bits_signed(bits, conversion->bits)
                                    : bits & bits_mask(conversion->bits);
        emit(out, conversion, "*.*l", width, precision, bits);
    } else if (strchr("aAeEfFgG", letter)) {
        if (!source->next_number(source->context, FORMAT_DOUBLE, &bits))
            return false;
        emit(out, conversion, "*.*", width, precision, double_of_bits(bits));
    } else if (letter == 'c' && conversion->bits == 32) {
        if (!source->next_number(source->context, FORMAT_INT, &bits))
            return false;
        emit(out, conversion, "*", width, (int)(bits & 0xff));
    } else if (letter == 's' && conversion->bits == 32) {
        const char *text =
            source->next_string(source->context, precision < 0 ? SIZE_MAX : (size_t)precision);
        if (!text)
            return false;
        emit(out, conversion, "*.*", width, precision, text);
    } else {
        return false;
    }
    return true;
}

bool format_printf(StrBuf *out, const char *format, const FormatSource *source) {
    for (const char *at = format;;) {
        size_t plain = strcspn(at, "%");
        strbuf_append(out, at, plain);
        at += plain;
        if (*at++ == '\0')
            return true;
        Conversion conversion;
        if (!parse_conversion(&at, source, &conversion) || !convert(out, &conversion, source))
            return false;
    }
}
