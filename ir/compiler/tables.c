#include "ir/compiler/tables.h"

#include <string.h>

const PassInfo pass_table[PASS_COUNT] = {
#define PASS(id, name, optional) {name, optional},
#include "ir/compiler/passes.def"
#undef PASS
};

const RuleInfo rule_table[RULE_COUNT] = {
#define MOVE(id, name, needs, remark) {name, true, needs, remark},
#define STAY(id, name, needs, remark) {name, false, needs, remark},
#include "ir/compiler/all_rules.def"
#undef MOVE
#undef STAY
};

const FaultInfo fault_table[FAULT_COUNT] = {
#define FAULT(id, name, pass, class, needs, description) {name, pass, class, needs, description},
#include "ir/compiler/all_faults.def"
#undef FAULT
};

Pass pass_by_name(const char *name) {
    Pass pass = 0;
    while (pass < PASS_COUNT && strcmp(pass_table[pass].name, name) != 0)
        pass++;
    return pass;
}

Fault fault_by_name(const char *name) {
    Fault fault = 0;
    while (fault < FAULT_COUNT && strcmp(fault_table[fault].name, name) != 0)
        fault++;
    return fault;
}

const char *fault_class_name(FaultClass class) {
    static const char *const names[] = {
        [CLASS_MEMORY_DEPENDENCE] = "memory-dependence",
        [CLASS_BROKEN_UPDATE] = "broken-update",
        [CLASS_MACHINE_STATE] = "machine-state",
        [CLASS_HIDDEN_EFFECT] = "hidden-effect",
        [CLASS_SPECULATION] = "speculation",
        [CLASS_STALE_PROMISE] = "stale-promise",
        [CLASS_REMATERIALIZATION] = "rematerialization",
    };
    return names[class];
}
