// The runtime functions whose effects a run observes: output, events, exit and abort.
#include "runners/exec/guest/guest.h"

#include <stdarg.h>

int printf(const char *format, ...);
int puts(const char *text);
int putchar(int c);
_Noreturn void exit(int status);
_Noreturn void abort(void);

void begin_message(void) {
    STATE->interruptible = false;
}

void end_message(void) {
    if (STATE->ticks > STATE->tick_limit)
        end_call(GUEST_OUT_OF_TIME, 0);
    STATE->interruptible = true;
}

void guest_log(uint64_t call, uint64_t value) {
    if (STATE->report.event_count == RUN_EVENT_LIMIT)
        end_call(GUEST_OUT_OF_ROOM, 0);
    begin_message();
    channel_send(CHANNEL_EVENTS, &(GuestEvent){call, value}, sizeof(GuestEvent));
    STATE->report.event_count++;
    end_message();
}

static void write_output(const char *text, size_t size) {
    if (STATE->report.output_size + size > RUN_OUTPUT_LIMIT)
        end_call(GUEST_OUT_OF_ROOM, 0);
    begin_message();
    channel_send(CHANNEL_OUTPUT, text, size);
    STATE->report.output_size += size;
    end_message();
}

int putchar(int c) {
    write_output(&(char){(char)c}, 1);
    return (unsigned char)c;
}

int puts(const char *text) {
    size_t length = strlen(text);
    write_output(text, length);
    write_output("\n", 1);
    return (int)length + 1;
}

static bool is_one_of(char c, const char *set) {
    while (*set && *set != c)
        set++;
    return *set;
}

static uint64_t pass_number(uint64_t bits, bool send) {
    if (send) {
        channel_send(CHANNEL_PRINT, &(char){PRINT_NUMBER}, 1);
        channel_send(CHANNEL_PRINT, &bits, sizeof bits);
    }
    return bits;
}

static void pass_string(const char *text, int64_t precision, bool send) {
    // Volatile, because the pass that does not send is there to read the text.
    volatile size_t length = strnlen(text, precision < 0 ? SIZE_MAX : (size_t)precision);
    if (length > RUN_OUTPUT_LIMIT)
        end_call(GUEST_OUT_OF_ROOM, 0);
    if (send) {
        channel_send(CHANNEL_PRINT, &(char){PRINT_STRING}, 1);
        channel_send(CHANNEL_PRINT, text, length);
        channel_send(CHANNEL_PRINT, "", 1);
    }
}

// Takes the arguments of the conversion that starts at `at`, and returns its last character.
static const char *pass_conversion(const char *at, va_list *args, bool send) {
    int64_t precision = -1;
    for (; is_one_of(*at, "-+ #0123456789*.hljzt"); at++) {
        if (*at == '.') {
            precision = 0;
        } else if (*at == '*') {
            int given = (int)pass_number(va_arg(*args, uint64_t), send);
            precision = precision < 0 ? precision : given;
        } else if (precision >= 0 && precision < RUN_OUTPUT_LIMIT && *at >= '0' && *at <= '9') {
            precision = precision * 10 + (*at - '0');
        }
    }
    if (*at == 's')
        pass_string(va_arg(*args, const char *), precision, send);
    else if (is_one_of(*at, "aAeEfFgG"))
        pass_number(__builtin_bit_cast(uint64_t, va_arg(*args, double)), send);
    else if (*at && *at != '%')
        pass_number(va_arg(*args, uint64_t), send);
    return *at ? at : at - 1;
}

static void pass_arguments(const char *format, va_list *args, bool send) {
    for (const char *at = format; *at; at++)
        if (*at == '%')
            at = pass_conversion(at + 1, args, send);
}

// The host does the formatting, with the code that the interpreter uses.
int printf(const char *format, ...) {
    va_list args;
    va_start(args, format);
    pass_arguments(format, &args, false);
    va_end(args);

    begin_message();
    channel_send(CHANNEL_PRINT, format, strlen(format) + 1);
    va_start(args, format);
    pass_arguments(format, &args, true);
    va_end(args);
    wake_host(WAKE_PRINT);
    int64_t printed = REPLY->printed;
    STATE->report.output_size += printed > 0 ? (uint64_t)printed : 0;
    if (STATE->report.output_size > RUN_OUTPUT_LIMIT)
        end_call(GUEST_OUT_OF_ROOM, 0);
    end_message();
    return (int)printed;
}

void exit(int status) {
    end_call(GUEST_EXITED, (uint32_t)status);
}

void abort(void) {
    end_call(GUEST_ABORTED, 0);
}
