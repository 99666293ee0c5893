// The built-in compiler's passes, rules and seeded faults, each as one table.
#ifndef IR_COMPILER_TABLES_H
#define IR_COMPILER_TABLES_H

#include <stdbool.h>

typedef enum Pass {
#define PASS(id, name, optional) PASS_##id,
#include "ir/compiler/passes.def"
#undef PASS
    PASS_COUNT
} Pass;

typedef enum Rule {
#define MOVE(id, name, needs, remark) RULE_##id,
#define STAY MOVE
#include "ir/compiler/all_rules.def"
#undef MOVE
#undef STAY
    RULE_COUNT
} Rule;

typedef enum Fault {
#define FAULT(id, name, pass, class, needs, description) FAULT_##id,
#include "ir/compiler/all_faults.def"
#undef FAULT
    FAULT_COUNT
} Fault;

// The ways in which real compilers get code motion wrong.
typedef enum FaultClass {
    CLASS_MEMORY_DEPENDENCE,
    CLASS_BROKEN_UPDATE,
    CLASS_MACHINE_STATE,
    CLASS_HIDDEN_EFFECT,
    CLASS_SPECULATION,
    CLASS_STALE_PROMISE,
    CLASS_REMATERIALIZATION,
} FaultClass;

// What a target must have for a rule to fire there, or a fault to show.
typedef enum TargetTrait {
    ANY_TARGET = 0,
    HAS_FLAGS = 1 << 0,           // a register of condition codes
    HAS_MEMORY_OPERANDS = 1 << 1, // arithmetic that loads its operand
    HAS_LONG_CONSTANTS = 1 << 2,  // some take more instructions to build than to load
} TargetTrait;

typedef struct PassInfo {
    const char *name;
    bool optional;
} PassInfo;

typedef struct RuleInfo {
    const char *name;
    bool moves; // otherwise it is a reason to refuse
    TargetTrait needs;
    const char *remark;
} RuleInfo;

typedef struct FaultInfo {
    const char *name;
    Pass pass;
    FaultClass class;
    TargetTrait needs;
    const char *description;
} FaultInfo;

extern const PassInfo pass_table[PASS_COUNT];
extern const RuleInfo rule_table[RULE_COUNT];
extern const FaultInfo fault_table[FAULT_COUNT];

// Each returns its table's count for an unknown name.
Pass pass_by_name(const char *name);
Fault fault_by_name(const char *name);
const char *fault_class_name(FaultClass class);

#endif
