// One slip in a compiler shows under many rules and symptoms, and one pass may hold many slips. A
// signature is as coarse as a single legality condition reaches, and no coarser.
#include "oracle/signature.h"

#include <string.h>

const char *without_particulars(Arena *arena, const char *message) {
    char *rest = arena_strndup(arena, message, strcspn(message, "\n"));
    // What comes before the last colon or comma says where; what follows says what.
    for (char *at = rest; (at = strpbrk(at, ":,")); at++)
        if (at[1] == ' ')
            rest = at + 2;
    // So do the words up to the last name.
    StrBuf kept = {.arena = arena};
    for (char *word; (word = strsep(&rest, " "));) {
        if (!strpbrk(word, "%@$0123456789"))
            strbuf_printf(&kept, kept.length ? " %s" : "%s", word);
        else if (rest)
            kept = (StrBuf){.arena = arena};
    }
    return strbuf_text(&kept);
}

// An operation that may not run did. Using a wrong value that happens to be poison is not that.
static bool is_invalid_operation(const Observation *seen) {
    if (seen->ending != ENDED_UNDEFINED)
        return seen->ending == ENDED_TRAP;
    static const char *const operations[] = {"division", "access ", "write to", "assumption",
                                             "unreachable"};
    size_t length = seen->detail ? strcspn(seen->detail, ",") : 0;
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        if (length && memmem(seen->detail, length, operations[i], strlen(operations[i])))
            return true;
    return false;
}

const char *failure_symptom(const Failure *failure) {
    if (!failure->actual)
        return failure->cause;
    return is_invalid_operation(failure->actual) ? "invalid operation" : "wrong result";
}

bool failure_is_wrong_result(const Failure *failure) {
    return failure->kind == FINDING_MISCOMPILE && !is_invalid_operation(failure->actual);
}

// For an invalid operation: why the pass thought that it could run.
static const char *speculation_claim(const Failure *failure, Rule rule) {
    const char *detail = failure->actual->detail;
    switch (rule) {
    case RULE_HOIST_SPECULATED:
        return detail && strstr(detail, "division") ? "speculated division"
                                                    : "speculated operation";
    case RULE_HOIST_LOAD_SPECULATED:
        return "speculated load";
    case RULE_HOIST_CERTAIN:
    case RULE_HOIST_LOAD:
    case RULE_HOIST_READ_ONLY_CALL:
    case RULE_HOIST_STORE:
    case RULE_HOIST_WRITE_ONLY_CALL:
        return "certain to run";
    default:
        return NULL;
    }
}

static const char *licm_motion(const Failure *failure, const Blame *blame) {
    const char *claim =
        is_invalid_operation(failure->actual) ? speculation_claim(failure, blame->rule) : NULL;
    if (claim)
        return claim;
    if (strstr(blame->transformation, " volatile "))
        return "volatile access";
    switch (blame->rule) {
    case RULE_PROMOTE_CELL:
    case RULE_PROMOTE_LOADS:
        return "promotion";
    case RULE_SINK_TO_EXITS:
    case RULE_SINK_READ:
    case RULE_SINK_FROM_NEST:
    case RULE_COPY_TO_EXITS:
        return "sinking";
    default:
        return "hoisting";
    }
}

static const char *builtin_mark(const Failure *failure, const Blame *blame, Pass pass) {
    if (pass == PASS_CLEANUP || pass == PASS_REMAT)
        return rule_table[blame->rule].name;
    if (failure->actual && (pass == PASS_LICM || pass == PASS_LNICM))
        return licm_motion(failure, blame);
    // Only here is speculation a rule of its own; elsewhere a trap is just a wrong value at work.
    return !failure->actual || pass == PASS_MACHINE_LICM ? failure_symptom(failure)
                                                         : "wrong result";
}

const char *failure_signature(Arena *arena, const Failure *failure, const Blame *blame) {
    Pass pass = blame->has_rule ? pass_by_name(blame->pass) : PASS_COUNT;
    // lnicm is licm's code, run on a nest.
    return arena_printf(arena, "%s|%s|%s", finding_kind_name(failure->kind),
                        pass == PASS_LNICM ? pass_table[PASS_LICM].name : blame->pass,
                        blame->has_rule ? builtin_mark(failure, blame, pass)
                                        : failure_symptom(failure));
}
