// What the files of the LLVM printer share. Others use ir/llvm/print.h.
#ifndef IR_LLVM_PRINT_PRINTER_H
#define IR_LLVM_PRINT_PRINTER_H

#include "ir/llvm/print.h"
#include "support/map.h"

// How the values and blocks of one function are spelled, by id, without the %.
typedef struct LocalNames {
    const Function *function;
    const char **values; // NULL until name_locals has run
    const char **blocks;
} LocalNames;

// Struct types, intrinsics and metadata are defined as a side effect of their first mention.
typedef struct Printer {
    Arena *scratch;
    StrBuf *out;
    unsigned llvm_version;
    bool one_line;      // even for a switch
    const char *prefix; // of symbols
    LocalNames locals;
    bool uses_structs;
    Map struct_spellings; // Type -> its spelling
    Map structs_by_name;
    StrBuf struct_definitions;
    Map declared; // the intrinsics and runtime functions so far
    StrBuf intrinsic_declarations;
    Map tag_nodes;     // TbaaType -> "!N"
    Map nodes_by_text; // contents -> "!N"
    StrBuf node_definitions;
} Printer;

// print_names.c
// `name`, in quotes if LLVM needs them.
const char *spell_name(Arena *arena, const char *name);
const char *spell_global(Printer *printer, const Global *global);
const char *spell_function(Printer *printer, const Function *function);
void print_quoted(StrBuf *out, const void *bytes, size_t size);
// Numbers what has no name. With `unique`, also tells repeated names apart.
void name_locals(Printer *printer, bool unique);
void print_local(Printer *printer, const Value *value);
const char *spell_block(Printer *printer, const Block *block);

// print_data.c
const char *spell_type(Printer *printer, const Type *type);
void print_llvm_value(Printer *printer, const Value *value);
void print_llvm_global(Printer *printer, const Global *global);
// Each gives the "!N" of a node.
const char *metadata_node(Printer *printer, const char *contents);
const char *metadata_tag(Printer *printer, const TbaaTag *tag);

// print_inst.c
const char *spell_extension(Extension extension); // "", or the attribute and a space
void print_llvm_inst(Printer *printer, const Inst *inst);
void print_attachments(Printer *printer, const Inst *inst);

#endif
