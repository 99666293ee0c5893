// The functions of ir/case/library.def, as an optimizer takes them. A function here that returns
// bool returns false when it has ended the run.
#ifndef IR_INTERP_LIBRARY_LIBRARY_H
#define IR_INTERP_LIBRARY_LIBRARY_H

#include "ir/interp/run.h"

enum { LIBRARY_MAX_PARAMS = 4 };

typedef struct LibraryCall {
    InterpRun *run;
    LibraryId id;
    Scalar arguments[LIBRARY_MAX_PARAMS]; // those that the declaration names
    Scalar result;
} LibraryCall;

// Runs the innermost frame, that of a library function, whose call is the current step.
bool library_call(InterpRun *run, LibraryId id, Scalar *result);

static inline Scalar address_plus(Scalar address, uint64_t distance) {
    address.bits += distance;
    return address;
}

// library.c
bool require_number(InterpRun *run, const Scalar *value);
bool read_known_byte(InterpRun *run, Scalar address, uint8_t *byte);
// Up to its NUL, but no more than `limit` bytes. NULL if the run ends. It lasts for this call.
const char *read_string(InterpRun *run, Scalar address, size_t limit);
bool write_bytes(InterpRun *run, Scalar address, const char *bytes, size_t size);
bool copy_memory(InterpRun *run, Opcode op, Scalar to, Scalar from, uint64_t size);

// Each runs its part of library.def.
bool call_output(LibraryCall *call);
bool call_heap(LibraryCall *call);
bool call_memory_function(LibraryCall *call);
bool call_string_function(LibraryCall *call);
bool call_integer_function(LibraryCall *call);
bool call_maths(LibraryCall *call);
bool call_environment(LibraryCall *call);

#endif
