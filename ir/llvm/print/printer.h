// What the files of the LLVM printer share. Others use ir/llvm/print.h.
#ifndef IR_LLVM_PRINT_PRINTER_H
#define IR_LLVM_PRINT_PRINTER_H

#include "ir/core/call.h"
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
    bool needs_layout; // it mentions a type that LLVM lays out otherwise by default
    TypeTable types;
    Map struct_spellings; // Type -> its spelling
    Map structs_by_name;
    StrBuf struct_definitions;
    Map declared; // the intrinsics and runtime functions so far
    StrBuf intrinsic_declarations;
    Map tag_nodes;     // TbaaType or AliasScope -> "!N"
    Map nodes_by_text; // contents -> "!N"
    StrBuf node_definitions;
} Printer;

// names.c
// `name`, in quotes if LLVM needs them.
const char *spell_name(Arena *arena, const char *name);
const char *spell_global(Printer *printer, const Global *global);
const char *spell_function(Printer *printer, const Function *function);
void print_quoted(StrBuf *out, const void *bytes, size_t size);
// Numbers what has no name. With `unique`, also tells repeated names apart.
void name_locals(Printer *printer, bool unique);
void print_local(Printer *printer, const Value *value);
const char *spell_block(Printer *printer, const Block *block);

// data.c
const char *spell_type(Printer *printer, const Type *type);
void print_llvm_value(Printer *printer, const Value *value);
void print_llvm_global(Printer *printer, const Global *global);
void print_typed(Printer *printer, const char *before, const Value *value);
// An integer of this width, from its words.
void print_integer(StrBuf *out, unsigned bits, const uint64_t *words);
// What follows `define`, or the = of a global.
const char *spell_linkage(Linkage linkage, bool internal, bool defined);
const char *spell_unnamed_addr(UnnamedAddr unnamed_addr); // "", or a space and the word

// metadata.c
// Each gives the "!N" of a node.
const char *metadata_node(Printer *printer, const char *contents);
const char *metadata_scopes(Printer *printer, ScopeList list);
void print_attachments(Printer *printer, const Inst *inst);

// attributes.c
// A space before each. `type` is that of the value which has them; NULL for a function.
void print_attributes(Printer *printer, const Attributes *set, const Type *type);
void print_bound(StrBuf *out, unsigned bits, unsigned __int128 bound);
const char *spell_convention(CallConv convention); // "", or a space and the word
// Whether the range is printed as an attribute; otherwise it has to be metadata.
bool range_fits_attribute(const Printer *printer, const Attributes *set);

// call.c: a call, an invoke or an intrinsic, after the =.
void print_llvm_call(Printer *printer, const Inst *call);

// inst.c
void print_flags(Printer *printer, const Inst *inst, unsigned flags);
void print_llvm_inst(Printer *printer, const Inst *inst);

#endif
