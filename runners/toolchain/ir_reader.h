// Reading a compiler's IR. loopfuzz's libLLVM reads that of its own version and older ones. For a
// newer LLVM, the importer is linked with that LLVM and runs as a process of its own, because two
// versions cannot share one: see ir/llvm/reader/protocol.h.
#ifndef RUNNERS_TOOLCHAIN_IR_READER_H
#define RUNNERS_TOOLCHAIN_IR_READER_H

#include "ir/llvm/reader/protocol.h"
#include "runners/process/process.h"

// For an LLVM that is newer than loopfuzz's.
typedef struct IrReader {
    unsigned version;
    StrBuf executable;
    uint64_t hash;           // of that
    const char *why_missing; // with the remedy; NULL if there is an executable
} IrReader;

typedef struct IrReaderProcess {
    uint64_t hash; // its reader's; 0 if it does not run
    pid_t owner;   // a forked copy of the owner must start its own
    Process process;
    int socket;
} IrReaderProcess;

// The processes that go on from one file to the next, the latest used first. Start it zeroed.
typedef struct IrReaderPool {
    IrReaderProcess running[8];
} IrReaderPool;

void ir_reader_pool_close(IrReaderPool *pool);

// Links the reader with `libraries`, which are words for clang, and tries it. Fails, saying why,
// unless they are LLVM of the reader's version and import as loopfuzz's own does.
bool ir_reader_link(Arena *arena, IrReader *reader, const StringVec *libraries, Error *error);

// Fills `modules`, and fails, as import_parts does; or as import_module does for a file without
// prefixes. If a newer LLVM's file is not read for want of a reader, the message has the remedy.
// `reader` may be NULL; so may `pool`, for a process that ends with this file.
bool ir_read(Arena *arena, const IrReader *reader, IrReaderPool *pool, const IrFile *file,
             Module **modules, Error *error);
// For a user's whole file, which loopfuzz's own LLVM gets if the reader refuses it.
Module *ir_read_module(Arena *arena, const IrReader *reader, const IrFile *file, Error *error);

#endif
