// What the files of the importer share. Others use ir/llvm/import.h.
//
// An LLVM value becomes its "pieces": one IR value for a scalar, and one for each scalar inside an
// array or struct. A refusal unwinds to the entry point with longjmp; all memory is in arenas.
#ifndef IR_LLVM_IMPORT_IMPORTER_H
#define IR_LLVM_IMPORT_IMPORTER_H

#include "ir/core/build.h"
#include "ir/llvm/import.h"
#include "support/map.h"

#include <llvm-c/Core.h>
#include <setjmp.h>

#define FOR_EACH_LLVM_INSTRUCTION(inst, function)                                 \
    for (LLVMBasicBlockRef in_block = LLVMGetFirstBasicBlock(function); in_block; \
         in_block = LLVMGetNextBasicBlock(in_block))                              \
        for (LLVMValueRef inst = LLVMGetFirstInstruction(in_block); inst;         \
             (inst) = LLVMGetNextInstruction(inst))

typedef struct AggregateLeaf {
    const Type *type;
    uint64_t offset;
} AggregateLeaf;

typedef VEC(AggregateLeaf) PieceVec;

typedef struct Importer {
    Module *module;
    Arena *scratch;
    LLVMContextRef context;
    Error *error;
    jmp_buf *escape;
    const char *symbol; // what is being imported, for messages
    Map types;
    Map tag_types;
    Map tags;
    Map symbols;                   // LLVM's globals and functions -> ours
    const char *prefix;            // of the part being imported; NULL for a whole module
    VEC(LLVMValueRef) definitions; // each symbol whose body or initializer is needed
    uint64_t global_bytes;
    size_t instruction_count; // in finished functions

    // The function whose body is being imported.
    Function *function;
    Builder at;
    Map values;           // LLVM value -> its pieces
    Map wide_values;      // LLVM value of more than 64 bits -> its words
    Map blocks;           // LLVM block -> ours
    InstVec placeholders; // for values that are used above their definition
    Map awaited;          // placeholder -> the slot in `values` that it stands for
    Value *result_slot;   // where an aggregate result goes, or NULL
    Value *returned;      // what `ret void` returns after all, or NULL
} Importer;

// import_parse.c: a verified module, or NULL.
LLVMModuleRef parse_llvm(LLVMContextRef context, const char *name, const char *bytes, size_t size,
                         bool trusted, Error *error);

// import.c
_Noreturn void refuse(Importer *importer, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void refuse_size(Importer *importer, const char *what, uint64_t limit);
// In the scratch arena; NULL if the value has no name.
const char *llvm_name(Importer *importer, LLVMValueRef value);
uint32_t import_alignment(Importer *importer, uint64_t align);
// The Global or Function, declared on first mention. NULL for what LLVM itself provides.
void *import_symbol(Importer *importer, LLVMValueRef symbol);
bool is_only_declared(LLVMValueRef symbol);
bool is_internal(LLVMValueRef symbol);

// import_types.c
const Type *import_type(Importer *importer, LLVMTypeRef type);
const Type *import_type_of(Importer *importer, LLVMValueRef value);
const Type *import_array_type(Importer *importer, const Type *element, uint64_t count);
PieceVec type_pieces(Importer *importer, const Type *type);
size_t piece_count(Importer *importer, const Type *type);
// An element of an array, or a field of a struct.
AggregateLeaf type_member(const Type *type, uint64_t index);
void check_data_layout(Importer *importer, LLVMModuleRef source);

// import_metadata.c
void import_attachments(Importer *importer, LLVMValueRef source, Inst *inst);
uint64_t import_entry_count(Importer *importer, LLVMValueRef function);

// import_constants.c
Value **import_constant(Importer *importer, LLVMValueRef constant);
void declare_global(Importer *importer, LLVMValueRef source, const char *name);
void import_initializer(Importer *importer, LLVMValueRef source, Global *global);

// dropped_attributes.c: these set the module's `dropped_attribute`. `dropped` may be NULL.
void note_dropped_attribute(Importer *importer, const char *dropped);
void find_dropped_attributes(Importer *importer, LLVMValueRef function);

// import_calls.c
// `holder` is a function or a call. Parameters have the indexes from 1 on.
LLVMAttributeRef find_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name);
void declare_function(Importer *importer, LLVMValueRef source, const char *name);
void import_params(Importer *importer, LLVMValueRef source);
Value **import_call(Importer *importer, LLVMValueRef call);
void import_return(Importer *importer, LLVMValueRef ret);

// import_intrinsics.c
Value **import_intrinsic(Importer *importer, LLVMValueRef call, LLVMValueRef callee);

// import_body.c
void import_body(Importer *importer, LLVMValueRef source, Function *function);
Value **import_pieces(Importer *importer, LLVMValueRef value);
Value *import_operand(Importer *importer, LLVMValueRef user, unsigned index);
Value **one_piece(Importer *importer, Value *value);
Block *import_block(Importer *importer, LLVMBasicBlockRef block);

// import_inst.c
// An instruction other than a phi, or a constant expression. NULL if there is no result.
Value **import_operation(Importer *importer, LLVMValueRef source, LLVMOpcode opcode);
// `source` is the load or store that gives the alignment and the flags; NULL for a private slot.
Value **load_pieces(Importer *importer, const Type *type, Value *address, LLVMValueRef source);
void store_pieces(Importer *importer, const Type *type, Value **values, Value *address,
                  LLVMValueRef source);

// import_wide.c
// False if this is no operation on a wide integer that we can do. Otherwise `pieces` gets the
// result, or NULL if that is wide too.
bool import_wide(Importer *importer, LLVMValueRef source, LLVMOpcode opcode, Value ***pieces);

#endif
