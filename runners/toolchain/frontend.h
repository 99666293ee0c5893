// C and C++ to our IR, through the clang that loopfuzz is built with. No optimization runs, but the
// module has the TBAA tags and lifetime markers of an optimizing build, and keeps the source's
// names.
#ifndef RUNNERS_TOOLCHAIN_FRONTEND_H
#define RUNNERS_TOOLCHAIN_FRONTEND_H

#include "ir/core/ir.h"
#include "ir/llvm/link.h"
#include "runners/platform/platform.h"
#include "support/error.h"
#include "support/strbuf.h"

// What our own clang gets, so that the interpreter and the sanitizers see one exact result.
#define C_MEANING_FLAGS "-ffp-contract=off"
#define CSMITH_HEADER_FLAGS "-idirafter", "/usr/include/csmith"
// What gcc 12 only warns of, and newer compilers refuse. Each ignores the names that it lacks.
#define C_LENIENT_FLAGS                                                                \
    "-Wno-implicit-int", "-Wno-implicit-function-declaration", "-Wno-int-conversion",  \
        "-Wno-incompatible-pointer-types", "-Wno-return-type", "-Wno-return-mismatch", \
        "-Wno-declaration-missing-parameter-type", "-Wno-invalid-gnu-asm-cast",        \
        "-Wno-atomic-access"

// A C or C++ file, and the flags with which our clang must read it.
typedef struct CSource {
    const char *name; // for messages
    const char *text;
    size_t size;
    StringVec flags;
    bool is_preprocessed;
    bool is_cxx;
} CSource;

typedef VEC(CSource) CSourceVec;

// All fail with ERROR_INPUT, quoting clang's first error, or with ERROR_ENVIRONMENT. Those that
// give a module also fail with ERROR_UNSUPPORTED, as import_module does.
Module *frontend_import(Arena *arena, const CSource *source, const Platform *platform,
                        Error *error);
Module *frontend_import_file(Arena *arena, const char *path, const Platform *platform,
                             Error *error);
// The sources, linked, as bitcode for the platform; or, if that is NULL, for the machine that
// loopfuzz runs on. Also fails with ERROR_INPUT if two of them define one symbol.
bool frontend_link(Arena *arena, const CSourceVec *sources, const Platform *platform,
                   LinkedBitcode *linked, Error *error);

#endif
