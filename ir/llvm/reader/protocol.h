// What loopfuzz and its reader say to each other. The reader is a small program: the importer and
// the printer, linked with another LLVM than loopfuzz's own. It imports what that LLVM wrote, and
// prints it in the dialect that loopfuzz's libLLVM reads. Both ends come from one build.
#ifndef IR_LLVM_READER_PROTOCOL_H
#define IR_LLVM_READER_PROTOCOL_H

#include "ir/core/ir.h"
#include "support/error.h"
#include "support/strbuf.h"

// IR to import, as for import_parts; or as for import_module if it has no prefixes.
typedef struct IrFile {
    const char *name;
    const char *bytes;
    size_t size;
    const char *const *prefixes;
    size_t prefix_count;
} IrFile;

static inline size_t ir_file_module_count(const IrFile *file) {
    return file->prefix_count ? file->prefix_count : 1;
}

// A message is its size and its bytes. Both fail if the other end has gone.
bool reader_send(int socket, const StrBuf *message);
bool reader_receive(int socket, StrBuf *message);

void reader_write_request(StrBuf *request, const IrFile *file);
// Imports the request's file with the LLVM that this process is linked with.
void reader_answer(Arena *arena, const StrBuf *request, StrBuf *reply);
// Fills `modules`, and fails, as import_parts does.
bool reader_take_reply(Arena *arena, const IrFile *file, const StrBuf *reply, Module **modules,
                       Error *error);

// Bitcode that has one of each thing that the importer knows only by a number of LLVM's C API. A
// reader that does not import it as loopfuzz does cannot be trusted.
StrBuf reader_probe(Arena *arena);

#endif
