// The fields that a module accesses: numbers that it loads or stores at constant offsets from a
// pointer. A model that touches them too exposes a call wrongly moved past an access to, say,
// `p->second`. This also finds the bytes that a model must leave alone, because they are
// uninitialized or hold a pointer.
#ifndef GEN_MODELS_FIELDS_H
#define GEN_MODELS_FIELDS_H

#include "ir/core/ir.h"
#include "support/map.h"

typedef struct AccessedField {
    uint64_t offset;
    unsigned size; // 1, 2, 4 or 8
    bool local;    // in an alloca, so perhaps not initialized
} AccessedField;

typedef VEC(AccessedField) FieldVec;

typedef struct AccessedFields {
    Map by_base;           // FieldVec
    Map by_param;          // FieldVec, for the pointer parameters of declarations
    Map pointers;          // FieldVec by base: the places that hold pointers
    Map pointers_by_param; // FieldVec
    Map escapes; // the parameters of declarations that get what no callee could reach otherwise
    Map written; // the allocas that an instruction so far may have written
    Map denied;  // Access, by parameter
    bool follows_pointers; // it loads a pointer from an object that it does not know
} AccessedFields;

// Zeroed Fields have none.
AccessedFields fields_find(Arena *arena, const Module *module);
// Each gives a few at most, all inside the object as far as the module shows.
FieldVec fields_of_global(const AccessedFields *fields, const Global *global);
// Those that lie behind this parameter's argument in every call.
FieldVec fields_of_param(const AccessedFields *fields, const Param *param);
// What a model must not do with the first bytes behind this parameter.
Access fields_denied_access(const AccessedFields *fields, const Param *param);
// The places that hold pointers: in a global, and behind this parameter's argument in some call.
FieldVec fields_pointers_of_global(const AccessedFields *fields, const Global *global);
FieldVec fields_pointers_of_param(const AccessedFields *fields, const Param *param);
// Whether a call passes a local, an internal global or a noalias pointer in this parameter.
bool fields_is_escape(const AccessedFields *fields, const Param *param);

#endif
