// Shared by the parts of the guest runtime.
#ifndef RUNNERS_EXEC_GUEST_GUEST_H
#define RUNNERS_EXEC_GUEST_GUEST_H

#include "ir/case/primitives.h"
#include "runners/exec/guest/protocol.h"

#include <stdbool.h>

// All that the runtime writes, apart from its own stack. It has no data section, which would lie
// within easy reach of the code under test.
typedef struct State {
    uint64_t runtime_stack_pointer; // the assembly knows these two
    GuestReport report;
    volatile uint64_t ticks, tick_limit;
    volatile bool interruptible;     // a signal may end the call
    uint64_t heap_used, maths_calls; // in this call
    int error_number;
    uint8_t signal_stack[1 << 16];
} State;

// NOLINTBEGIN(performance-no-int-to-ptr)
static inline void *pointer_to(uint64_t address) {
    return (void *)address;
}
// NOLINTEND(performance-no-int-to-ptr)

#define STATE ((State *)pointer_to(GUEST_STATE))
#define REPLY ((Reply *)pointer_to(GUEST_REPLY))

// In assembly.
long guest_syscall(long a, long b, long c, long d, long e, long f, long number);
void guest_enter(const GuestCall *call);
_Noreturn void guest_leave(void); // makes guest_enter return
void guest_return_from_signal(void);
void guest_flush_instruction_cache(void);

_Noreturn void guest_main(void);
void guest_log(uint64_t call, uint64_t value);

// Ends the current call.
_Noreturn void end_call(GuestEnding ending, uint64_t code);
// The timer must not cut a message to the host in two. Nothing may trap in between either, so
// callers read what they are given once beforehand.
void begin_message(void);
void end_message(void);
void channel_send(ChannelKind channel, const void *bytes, size_t size);
void wake_host(Wake reason);

void *memcpy(void *restrict to, const void *restrict from, size_t size);
void *memset(void *to, int byte, size_t size);
size_t strlen(const char *text);
size_t strnlen(const char *text, size_t limit);

#endif
