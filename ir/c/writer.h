// What the files of the C printer share. Others use ir/c/print.h.
//
// A unit is printed in three steps. Planning looks at the IR alone: it chooses which values are
// nested in their users' expressions, which share a variable, and the lvalue of each access. Then
// the inputs are interpreted, which shows where the plan's plain C would be undefined. Last, each
// function becomes statements, and body/ gives those their loops and scopes.
//
// An integer variable of 8, 16, 32, 64 or 128 bits is signed or unsigned, whichever saves casts.
// One of another width is kept zero-extended in the next unsigned type. A vector is a GNU vector
// where there is one, and otherwise a struct, as every aggregate is.
#ifndef IR_C_WRITER_H
#define IR_C_WRITER_H

#include "ir/c/print.h"
#include "ir/c/values/syntax.h"
#include "ir/case/observation.h"
#include "support/map.h"

typedef struct CLocal CLocal;
typedef struct CPath CPath;           // see memory/address.h
typedef struct CStatement CStatement; // see body/body.h

// A global or a function of the translation unit.
typedef struct CSymbol {
    const char *identifier;
    const char *link_name; // NULL if internal
    const Global *global;  // the definition, where there is one
    const Function *function;
    bool defined;        // in this unit
    bool has_definition; // here or in the unit that this one is linked with
    bool per_thread;
    const Type *type; // of a global: its C type
    CLocal *locals;   // of a function that is defined: its plan, by value id
    const struct Cfg *cfg;
    bool is_runtime;    // a function whose prototype is the C library's or the runtime's
    bool escapes;       // a function whose address is taken
    bool is_pointed_to; // by an initializer
    bool is_literal;    // `identifier` is a pointer to a string literal
} CSymbol;

// How much an access may show of the types around it: its whole path, its own type, or nothing.
typedef enum CTyping { TYPING_PATH, TYPING_SCALAR, TYPING_NONE } CTyping;

// What the inputs did at one instruction.
typedef struct CFact {
    bool ran;
    bool unreliable; // it gave poison, or bits on which builds may differ
    bool out_of_bounds;
    bool copies_onto_itself;
    bool compares_objects; // its pointers were not in one object
    CTyping typing;
    uint64_t objects; // those without a declared type that it has accessed in this run, as hashes
} CFact;

typedef struct CVariable {
    const char *name;
    const Type *type; // in the IR
    bool is_unsigned;
    const Type *pointee; // as in CExpression
    bool is_predeclared; // a parameter or an alloca
    // The statement of its scope that first mentions it, itself or in its body.
    CStatement *first;
} CVariable;

typedef VEC(CVariable *) CVariableVec;

// An instruction or a parameter.
struct CLocal {
    bool is_nested;      // printed inside each of its users
    CVariable *variable; // otherwise, if it has a value
    const CPath *path;   // of a load or store that may be of a plain C type
};

typedef struct CNames {
    Map suffixes; // each name in use -> the last suffix tried on it
    const struct CNames *outer;
} CNames;

typedef struct CWriter {
    Arena *arena;
    TypeTable ir_types; // those that the printer makes itself
    const Case *test;
    const char *prefix;               // of identifiers
    const char *link_prefix;          // of symbols
    const CMainOptions *main_options; // NULL unless print_c_main prints the unit
    CNames names;
    Map symbols;   // Global or Function -> CSymbol
    Map externals; // IR name -> CSymbol
    VEC(CSymbol *) symbol_list;

    Map types;         // Type or TbaaType -> C type
    Map types_by_text; // C types are IR types, of which equal ones are one object
    Map typedefs;
    const TbaaType *tag_root;
    StrBuf type_definitions;

    CFact **facts; // by function and instruction; NULL if there was no run
    bool reads_uninitialized;
    bool may_run_forever;
    uint64_t dynamic_bytes;    // that the current run has taken with dynamic allocas
    const Inst *stack_restore; // the last one that ran
    const Inst *inexpressible; // on some run; NULL if there is none
    const char *why_inexpressible;

    const Function *function;
    CNames local_names;
    CLocal *locals;
    CVariableVec mentions; // since the last statement was made
} CWriter;

// The C types of a tagged access.
typedef struct CTag {
    const Type *scalar;
    const Type *record; // NULL if there is no field path
    uint64_t offset;
} CTag;

enum { C_MAX_LANES = 256 };

// lower/lower.c
// The module itself, which may be NULL, or a rewritten copy in `arena`.
Module *c_lowered(Arena *arena, Module *module);
bool c_has_byval(const Function *function);

// lower/scalarize.c
bool c_needs_scalarizing(const Inst *inst);
void c_scalarize(Function *function);

// lower/refusals.c
bool c_prints_opcode(Opcode op);
// What keeps a symbol of a lowered module from being printed, or NULL. Inside a whole program, the
// ABI is the compiler's business.
const char *c_refusal(CWriter *writer, const CSymbol *symbol, bool is_whole_program);

// names.c
void c_reserve_words(CWriter *writer);
// False if the name is in use.
bool c_claim_name(CNames *names, const char *name);
// An unused identifier that resembles `wish`.
const char *c_new_name(CNames *names, const char *prefix, const char *wish);

// memory/types.c
bool c_is_plain_width(const Type *type);
const char *c_scalar_name(const Type *type, bool is_unsigned);
// Whether it is a vector that GNU C has a type for.
bool c_is_vector_type(const Type *type);
// A typedef for such a vector. Its integers are unsigned.
const char *c_vector_name(CWriter *writer, const Type *type);
// A C struct whose only field is an array.
const Type *c_wrapper_type(CWriter *writer, const Type *element, uint64_t count);
// The C type of an object. This defines the structs that it needs.
const Type *c_object_type(CWriter *writer, const Type *type);
// The same for a global or an alloca. Its truth values are _Bool, unless they are in a struct.
const Type *c_variable_type(CWriter *writer, const Type *type);
// `type` is a C type, and `qualifier` is "", "const " or "volatile ".
const char *c_declaration(CWriter *writer, const Type *type, const char *qualifier,
                          const char *name);
// The same for a pointer to `pointee`, which is as in CExpression. `name` may be "".
const char *c_pointer_declaration(CWriter *writer, const Type *pointee, const char *qualifier,
                                  const char *name);
// A typedef for an access to a scalar or a vector that may alias anything.
const char *c_loose_type(CWriter *writer, const Type *type, bool aligned);
// A typedef for a struct that may alias anything, whose member `field` is these bits of a `unit`.
const char *c_bit_field_type(CWriter *writer, const Type *unit, unsigned start, unsigned width,
                             bool is_signed);
// Of a C type. All of a union's fields are at offset 0, and the first covers it.
bool c_is_union(const Type *type);
// Zeroed if C has no such tag.
CTag c_tag(CWriter *writer, const Inst *access);
// The field of a C struct that covers `offset`, or its field count.
size_t c_field_at(const Type *record, uint64_t offset);
// Whether there is a `part` at `offset` in a `whole`.
bool c_type_holds(const Type *whole, uint64_t offset, const Type *part);

// facts.c
void c_gather_facts(CWriter *writer, uint64_t fuel);
// For a run of one input.
uint64_t c_fuel(uint64_t asked);
// The worst case, where nothing is known.
CFact c_fact(const CWriter *writer, const Inst *inst);

// values/values.c
// A literal of the promoted type.
const char *c_constant(CWriter *writer, const Type *type, CBits bits, bool is_unsigned);
// Undef and poison are zero.
CBits c_constant_bits(const Value *scalar);
// The name of the value's variable, which the current statement thereby mentions.
const char *c_variable(CWriter *writer, const Value *value);
CExpression c_variable_value(CWriter *writer, CVariable *variable);
// Says that `expression` has the type of a variable for an IR type.
CExpression c_typed(CExpression expression, const Type *type, bool is_unsigned);
// Fit to be assigned, passed or returned as the value's type. A pointer is of whatever type it has.
CExpression c_value(CWriter *writer, const Value *value);
// The same, fit to follow a cast or to stand beside any binary operator.
const char *c_operand(CWriter *writer, const Value *value);
// Three views of an integer: any number whose low bits are the value, and the two that it means.
CExpression c_low_bits(CWriter *writer, const Value *value);
CExpression c_signed(CWriter *writer, const Value *value);
CExpression c_unsigned(CWriter *writer, const Value *value);
// Whichever of the last two needs no conversion.
CExpression c_signed_or_unsigned(CWriter *writer, const Value *value);
// The instruction as if it were nested, fit to be assigned to its variable.
CExpression c_definition(CWriter *writer, const Inst *inst);
// `value` is fit to be assigned to `place`. Gives `i++` or `x *= y` where it can, without a `;`.
const char *c_assignment(CWriter *writer, const char *place, CExpression value);

// values/members.c
const char *c_value_type(CWriter *writer, const Type *type, bool is_unsigned);
CExpression c_compound_constant(CWriter *writer, const Value *constant);
CExpression c_scalar_member(CWriter *writer, const Inst *extract);
// For an insertion, or an extractvalue that gives no scalar.
const char *c_member_statement(CWriter *writer, const Inst *inst);

// values/expression.c
bool c_has_vector_operator(const Inst *inst);
bool c_is_maths_function(Opcode op);
bool c_only_computes(const Inst *inst);
// Whether c_expression takes the instruction.
bool c_is_expression(const Inst *inst);
CExpression c_bitcast(CWriter *writer, const char *value, const Type *from, const Type *to);
// Of an integer, as c_low_bits.
CExpression c_expression(CWriter *writer, const Inst *inst);

// values/arithmetic.c
// For an integer operation that is neither a cast nor a comparison.
CExpression c_integer_operation(CWriter *writer, const Inst *inst);

// values/conditions.c
CExpression c_comparison(CWriter *writer, const Inst *compare, Predicate predicate);
CExpression c_selection(CWriter *writer, const Inst *select);
CCondition c_condition(CWriter *writer, const Value *flag);

// memory/pointers.c
// The address of a global, a function or an alloca.
CExpression c_address_of(CWriter *writer, const Value *object);
CExpression c_pointer_cast(CWriter *writer, CExpression pointer, const Type *pointee);
// Fit to be assigned to a pointer to `pointee`.
CExpression c_pointer_for(CWriter *writer, CExpression pointer, const Type *pointee);
CExpression c_address(CWriter *writer, const Inst *gep);

// memory/access.c
// Of a scalar or a vector.
CExpression c_load(CWriter *writer, const Inst *load);
const char *c_store(CWriter *writer, const Inst *store);
// A whole statement, or NULL.
const char *c_aggregate_access(CWriter *writer, const Inst *access);

// memory/bit_fields.c
// For the shifts or masks that a bit-field is lowered to. The text is NULL for anything else.
CExpression c_bit_field_load(CWriter *writer, const Inst *shift);
const char *c_bit_field_store(CWriter *writer, const Inst *store);

// memory/paths.c
// Gives the current function's pointer variables their types, and its accesses their paths.
void c_plan_accesses(CWriter *writer);

// memory/atomics.c
bool c_prints_rmw(RmwOperation operation);
// Whether it is an atomicrmw that is printed as a loop round a compare-and-exchange.
bool c_retries(const Inst *inst);
// A whole statement for an instruction that has an ordering.
const char *c_atomic(CWriter *writer, const Inst *inst);

// signature.c
// "int x", but "char *x".
const char *c_declared(CWriter *writer, const char *type, const char *name);
bool c_is_passed_unsigned(const Type *type, const Attributes *attributes);
void c_print_signature(CWriter *writer, StrBuf *out, const CSymbol *symbol, bool with_names);
void c_print_prototype(CWriter *writer, StrBuf *out, const CSymbol *symbol);
CExpression c_call(CWriter *writer, const Inst *call);

// body/function.c
void c_plan_function(CWriter *writer, CSymbol *symbol);
void c_print_function(CWriter *writer, StrBuf *out, const CSymbol *symbol);

// globals.c
// The asm label, if the identifier is not the symbol, and whether it is weak.
void c_print_linkage(StrBuf *out, const CSymbol *symbol, Linkage linkage);
void c_choose_literals(CWriter *writer);
void c_print_globals(CWriter *writer, StrBuf *out);

// unit.c
// Fails with "@f: unsupported in C: CAUSE".
bool c_refuse(const char *symbol, const char *cause, Error *error);
// The same for a run that a generated `main` cannot repeat and check.
bool c_refuse_run(const Input *input, const Observation *seen, Error *error);
enum { UNIT_DEFINES_MODULE = 1, UNIT_DEFINES_MODELS = 2 };
// Prints the definitions that `contents` names, and declares what they need. The writer stays
// usable.
bool c_print_unit(CWriter *writer, StrBuf *out, unsigned contents, uint64_t fuel, Error *error);

static inline CSymbol *c_symbol(const CWriter *writer, const void *global_or_function) {
    return map_get_pointer(&writer->symbols, global_or_function);
}

// NULL for a value that has none.
static inline CVariable *c_variable_of(const CWriter *writer, const Value *value) {
    return value_is_local(value) ? writer->locals[value->id].variable : NULL;
}

// The instruction, if it is printed inside its users.
static inline const Inst *c_nested(const CWriter *writer, const Value *value) {
    return as_inst(value) && writer->locals[value->id].is_nested ? as_inst(value) : NULL;
}

#define TEXT(writer, ...) arena_printf((writer)->arena, __VA_ARGS__)
#define POSTFIX(writer, ...) ((CExpression){.text = TEXT(writer, __VA_ARGS__)})

#endif
