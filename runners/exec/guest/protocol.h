// What the host and the guest runtime agree on; docs/internals/executor.md explains it. The host
// makes every decision and writes a list of steps; the guest carries them out and answers through
// channels. Assembly files see only the constants.
#ifndef RUNNERS_EXEC_GUEST_PROTOCOL_H
#define RUNNERS_EXEC_GUEST_PROTOCOL_H

// What code refers to by absolute address lies below 2 GiB. What it must never touch lies far from
// that and from everything else, where a wild pointer is unlikely to land.
#define GUEST_TEXT 0x10000000
#define GUEST_TEXT_SIZE 0x2000000
#define GUEST_REQUEST 0x20000000
#define GUEST_REQUEST_SIZE 0x6000000
#define GUEST_THREAD 0x2c000000 // the thread pointer, in the middle of two read-only pages
#define GUEST_DATA 0x30000000
#define GUEST_OBJECTS 0x1080000000
#define GUEST_OBJECT_STRIDE 0x8000000
#define GUEST_OBJECT_SLOTS 512
#define GUEST_STACK 0x25b0000000
#define GUEST_STACK_SIZE 0x4000000
#define GUEST_HEAP 0x2a00000000
#define GUEST_STATE 0x2d59a00000
#define GUEST_REPLY 0x3367400000

// One file holds the three shared windows.
#define SHARED_TEXT_OFFSET 0
#define SHARED_REQUEST_OFFSET GUEST_TEXT_SIZE
#define SHARED_REPLY_OFFSET (GUEST_TEXT_SIZE + GUEST_REQUEST_SIZE)
#define SHARED_FILE_DESCRIPTOR 0
#define SOCKET_DESCRIPTOR 1

// Callee-saved register number N holds CANARY + N during a call. Nothing is mapped at either.
#define CANARY 0x5afec0de1badd000
#define JUNK 0x6b6b6b6b6b6b6b6b

#define CALL_ENTRY 0
#define CALL_STACK_POINTER 8
#define CALL_INTEGERS 16
#define CALL_FLOATS 80

#define RETURNED_INTEGER 0
#define RETURNED_FLOAT 8
#define RETURNED_STACK_POINTER 16
#define RETURNED_KEPT 24

#ifndef __ASSEMBLER__

#include <stddef.h>
#include <stdint.h>

enum {
    TICK_MILLISECONDS = 10,
    RUN_EVENT_LIMIT = 1 << 20,
    RUN_OUTPUT_LIMIT = 16 << 20,
    CHANNEL_SIZE = 1 << 17,
};

typedef enum GuestStepKind {
    STEP_MAP,     // fresh writable pages at `address`
    STEP_UNMAP,   //
    STEP_PROTECT, // `operand` is the PROT_ mask
    STEP_FILL,    // `operand` is the byte
    STEP_COPY,    // `operand` is the source
    STEP_CALL,    // `address` is a GuestCall
    STEP_SAVE,    // sends the bytes to CHANNEL_MEMORY
    STEP_REPORT,  // sends the last call's GuestReport, with `operand` as its serial number
} GuestStepKind;

typedef struct GuestStep {
    uint64_t kind, address, size, operand;
} GuestStep;

// Lies at GUEST_REQUEST.
typedef struct RequestHeader {
    uint64_t steps, step_count;
} RequestHeader;

typedef struct GuestCall {
    uint64_t entry;
    uint64_t stack_pointer;
    uint64_t integers[8], floats[8]; // the argument registers
    uint64_t ticks;                  // of CPU time that it may use
    uint64_t continues_job;          // skip it if the call before was out of fuel or skipped
} GuestCall;

typedef struct GuestRegisters {
    uint64_t integer, floating, stack_pointer;
    uint64_t kept[25];
} GuestRegisters;

_Static_assert(offsetof(GuestCall, floats) == CALL_FLOATS, "the assembly's offsets");
_Static_assert(offsetof(GuestRegisters, kept) == RETURNED_KEPT, "the assembly's offsets");

typedef enum GuestEnding {
    GUEST_RETURNED,
    GUEST_EXITED, // `code` is the status
    GUEST_ABORTED,
    GUEST_TRAPPED, // `code` is the signal
    GUEST_OUT_OF_TIME,
    GUEST_OUT_OF_ROOM, // too many events or too much output
    GUEST_SKIPPED,
    GUEST_ENDING_COUNT,
} GuestEnding;

typedef struct GuestReport {
    GuestRegisters returned;
    uint64_t serial, ending, code, fault_address;
    uint64_t event_count, output_size;
} GuestReport;

typedef struct GuestEvent {
    uint64_t call, value;
} GuestEvent;

// Streams of bytes, which the host empties each time that it is woken.
typedef enum ChannelKind {
    CHANNEL_REPORTS,
    CHANNEL_MEMORY,
    CHANNEL_EVENTS,
    CHANNEL_OUTPUT,
    // One printf: the format and a NUL; then for each argument PRINT_NUMBER and eight bytes, or
    // PRINT_STRING, the text and a NUL.
    CHANNEL_PRINT,
    CHANNEL_COUNT,
} ChannelKind;

enum { PRINT_NUMBER = 'n', PRINT_STRING = 's' };

// A call of a maths function, which the host computes as the interpreter does.
typedef struct GuestMaths {
    uint32_t function; // a LibraryId
    uint32_t is_float;
    int32_t exponent; // of ldexp
    double arguments[3], result;
} GuestMaths;

// Lies at GUEST_REPLY.
typedef struct Reply {
    int64_t printed;  // the host's answer to WAKE_PRINT
    GuestMaths maths; // the question and the answer of WAKE_MATHS
    uint64_t used[CHANNEL_COUNT];
    uint8_t channels[CHANNEL_COUNT][CHANNEL_SIZE];
} Reply;

// The byte with which the guest wakes the host. It then waits for any byte in return.
typedef enum Wake { WAKE_IDLE = 'i', WAKE_FULL = 'f', WAKE_PRINT = 'p', WAKE_MATHS = 'm' } Wake;

#endif
#endif
