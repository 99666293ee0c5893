// Preparing a whole program's IR for a run that looks for undefined and unspecified behaviour. The
// program need not lie inside our IR, and may have been made for another target than the host.
#ifndef IR_LLVM_INSTRUMENT_H
#define IR_LLVM_INSTRUMENT_H

#include "support/error.h"
#include "support/strbuf.h"

typedef enum Instrumentation {
    // These mark each function for the sanitizer, as clang does only when it compiles C.
    INSTRUMENT_FOR_ASAN,
    INSTRUMENT_FOR_MSAN,
    // This checks what no sanitizer does in IR: operations that give poison or are undefined, and
    // uses of a NaN's bits. A failed check prints "runtime error: " and a reason, and exits. It
    // also
    // changes padding, so that output which rests on that differs.
    INSTRUMENT_POISON_CHECKS,
} Instrumentation;

// `bytes` is LLVM IR, as text or bitcode. Fails as import_module does for malformed input.
bool instrument_program(const char *name, const void *bytes, size_t size, Instrumentation kind,
                        StrBuf *bitcode, Error *error);

#endif
