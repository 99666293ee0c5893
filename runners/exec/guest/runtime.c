// The guest's main loop: carry out the host's steps, and turn traps and spent CPU time into the end
// of the current call. Signals leave by a jump, so a run needs no system call.
#include "runners/exec/guest/guest.h"

// Linux's numbers, as there are no headers for a freestanding build.
enum {
#ifdef __riscv
    SYS_READ = 63,
    SYS_WRITE = 64,
    SYS_EXIT = 94,
    SYS_SETITIMER = 103,
    SYS_SIGALTSTACK = 132,
    SYS_SIGACTION = 134,
    SYS_MUNMAP = 215,
    SYS_MMAP = 222,
    SYS_MPROTECT = 226,
#else
    SYS_READ = 0,
    SYS_WRITE = 1,
    SYS_MMAP = 9,
    SYS_MPROTECT = 10,
    SYS_MUNMAP = 11,
    SYS_SIGACTION = 13,
    SYS_SETITIMER = 38,
    SYS_SIGALTSTACK = 131,
    SYS_ARCH_PRCTL = 158,
    SYS_EXIT = 231,
#endif
};
enum { SIGILL = 4, SIGTRAP = 5, SIGBUS = 7, SIGFPE = 8, SIGSEGV = 11, SIGPROF = 27 };
enum { SA_SIGINFO = 4, SA_RESTORER = 1 << 26, SA_ONSTACK = 1 << 27, SA_NODEFER = 1 << 30 };
enum { PROT_READ = 1, PROT_WRITE = 2, PROT_EXEC = 4 };
enum { MAP_SHARED = 1, MAP_PRIVATE = 2, MAP_FIXED = 0x10, MAP_ANONYMOUS = 0x20 };
enum { EINTR = 4, ITIMER_PROF = 2, ARCH_SET_FS = 0x1002, PAGE_SIZE = 4096 };

typedef struct SignalInfo {
    int number, error, code;
    uint64_t address;
} SignalInfo;

typedef struct SignalAction {
    void (*handler)(int number, const SignalInfo *info, void *context);
    uint64_t flags;
#ifndef __riscv
    void (*restorer)(void);
#endif
    uint64_t mask;
} SignalAction;

static long syscall3(long number, long a, long b, long c) {
    return guest_syscall(a, b, c, 0, 0, 0, number);
}

static _Noreturn void quit(const char *message) {
    syscall3(SYS_WRITE, 2, (long)message, (long)strlen(message));
    for (;;)
        syscall3(SYS_EXIT, 1, 0, 0);
}

static void map(uint64_t address, uint64_t size, int protection, int flags, long offset) {
    if (guest_syscall((long)address, (long)size, protection, flags | MAP_FIXED,
                      flags == MAP_SHARED ? SHARED_FILE_DESCRIPTOR : -1, offset,
                      SYS_MMAP) != (long)address)
        quit("the guest runtime cannot map memory\n");
}

static void map_private(uint64_t address, uint64_t size) {
    map(address, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, 0);
}

static void transfer_byte(long number, char byte) {
    long result;
    while ((result = syscall3(number, SOCKET_DESCRIPTOR, (long)&byte, 1)) == -EINTR)
        continue;
    if (result != 1)
        quit("");
}

void wake_host(Wake reason) {
    transfer_byte(SYS_WRITE, (char)reason);
    transfer_byte(SYS_READ, 0);
}

void channel_send(ChannelKind channel, const void *bytes, size_t size) {
    for (const uint8_t *from = bytes;;) {
        size_t used = REPLY->used[channel];
        size_t part = size < CHANNEL_SIZE - used ? size : CHANNEL_SIZE - used;
        memcpy(REPLY->channels[channel] + used, from, part);
        REPLY->used[channel] = used + part;
        if (part == size)
            return;
        from += part;
        size -= part;
        wake_host(WAKE_FULL);
    }
}

void end_call(GuestEnding ending, uint64_t code) {
    STATE->interruptible = false;
    STATE->report.ending = ending;
    STATE->report.code = code;
    guest_leave();
}

static void on_signal(int number, const SignalInfo *info, void *context) {
    (void)context;
    if (number == SIGPROF) {
        if (++STATE->ticks > STATE->tick_limit && STATE->interruptible)
            end_call(GUEST_OUT_OF_TIME, 0);
        return;
    }
    if (!STATE->interruptible)
        quit("");
    STATE->report.fault_address = info->address;
    end_call(GUEST_TRAPPED, (uint64_t)number);
}

static void install_handlers(void) {
    uint64_t stack[] = {(uint64_t)STATE->signal_stack, 0, sizeof STATE->signal_stack};
    syscall3(SYS_SIGALTSTACK, (long)stack, 0, 0);
    // SA_NODEFER, since a handler that never returns would leave its signal blocked.
    SignalAction action = {.handler = on_signal, .flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
#ifndef __riscv
    action.flags |= SA_RESTORER;
    action.restorer = guest_return_from_signal;
#endif
    static const int signals[] = {SIGILL, SIGTRAP, SIGBUS, SIGFPE, SIGSEGV, SIGPROF};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        guest_syscall(signals[i], (long)&action, 0, sizeof action.mask, 0, 0, SYS_SIGACTION);
    long period[] = {0, TICK_MILLISECONDS * 1000, 0, TICK_MILLISECONDS * 1000};
    syscall3(SYS_SETITIMER, ITIMER_PROF, (long)period, 0);
}

// The first word of a thread's control block points to itself. Any other may be the stack guard.
static void set_up_thread(void) {
    map_private(GUEST_THREAD - PAGE_SIZE, 2 * PAGE_SIZE);
    memset(pointer_to(GUEST_THREAD - PAGE_SIZE), JUNK & 0xff, 2 * PAGE_SIZE);
    *(uint64_t *)pointer_to(GUEST_THREAD) = GUEST_THREAD;
    syscall3(SYS_MPROTECT, GUEST_THREAD - PAGE_SIZE, 2 * PAGE_SIZE, PROT_READ);
#ifndef __riscv
    syscall3(SYS_ARCH_PRCTL, ARCH_SET_FS, GUEST_THREAD, 0);
#endif
}

static void make_call(const GuestCall *call) {
    GuestReport *report = &STATE->report;
    report->event_count = report->output_size = 0;
    if (call->continues_job && report->ending >= GUEST_OUT_OF_TIME) {
        report->ending = GUEST_SKIPPED;
        return;
    }
    report->ending = GUEST_RETURNED;
    STATE->heap_used = STATE->maths_calls = 0;
    STATE->error_number = 0;
    STATE->ticks = 0;
    STATE->tick_limit = call->ticks;
    STATE->interruptible = true;
    guest_enter(call);
    STATE->interruptible = false;
}

static void take_step(const GuestStep *step) {
    void *place = pointer_to(step->address);
    switch ((GuestStepKind)step->kind) {
    case STEP_MAP:
        map_private(step->address, step->size);
        break;
    case STEP_UNMAP:
        syscall3(SYS_MUNMAP, (long)place, (long)step->size, 0);
        break;
    case STEP_PROTECT:
        if (syscall3(SYS_MPROTECT, (long)place, (long)step->size, (long)step->operand) != 0)
            quit("the guest runtime cannot protect memory\n");
        break;
    case STEP_FILL:
        memset(place, (int)step->operand, step->size);
        break;
    case STEP_COPY:
        memcpy(place, pointer_to(step->operand), step->size);
        break;
    case STEP_CALL:
        make_call(place);
        break;
    case STEP_SAVE:
        channel_send(CHANNEL_MEMORY, place, step->size);
        break;
    case STEP_REPORT:
        STATE->report.serial = step->operand;
        channel_send(CHANNEL_REPORTS, &STATE->report, sizeof STATE->report);
        break;
    }
}

void guest_main(void) {
    map(GUEST_TEXT, GUEST_TEXT_SIZE, PROT_READ | PROT_EXEC, MAP_SHARED, SHARED_TEXT_OFFSET);
    map(GUEST_REQUEST, GUEST_REQUEST_SIZE, PROT_READ, MAP_SHARED, SHARED_REQUEST_OFFSET);
    map(GUEST_REPLY, sizeof(Reply), PROT_READ | PROT_WRITE, MAP_SHARED, SHARED_REPLY_OFFSET);
    map_private(GUEST_STATE, sizeof(State));
    map_private(GUEST_STACK, GUEST_STACK_SIZE);
    map_private(GUEST_HEAP, GUEST_HEAP_SIZE);
    set_up_thread();
    install_handlers();
    for (const RequestHeader *request = pointer_to(GUEST_REQUEST);;) {
        wake_host(WAKE_IDLE);
        guest_flush_instruction_cache();
        const GuestStep *steps = pointer_to(request->steps);
        for (uint64_t i = 0; i < request->step_count; i++)
            take_step(&steps[i]);
    }
}
