#include "oracle/build_external.h"

#include "ir/c/print.h"
#include "ir/llvm/import.h"
#include "ir/llvm/print.h"
#include "runners/diagnostic.h"
#include "runners/platform/data_layout.h"

#include <string.h>

// A case in a translation unit.
typedef struct Member {
    Exam *exam;
    const char *c_text;
} Member;

// One build of some members that have the same compiler and target.
typedef struct Order {
    Oracle *oracle;
    Arena *arena;
    Emit emit;
    bool baseline;
    bool scalar;
    Error *error;
} Order;

static const char *tool_logs(Arena *arena, const CompileResult *result) {
    StrBuf all = {.arena = arena};
    for (ToolRole role = 0; role < TOOL_ROLE_COUNT; role++)
        strbuf_puts(&all, result->logs[role]);
    return strbuf_text(&all);
}

static const char *own_message(Arena *arena, const CompileResult *result) {
    const char *log = result->logs[result->failed_tool];
    bool explains =
        result->status == COMPILE_OUT_OF_MEMORY || result->status == COMPILE_OUT_OF_REGISTERS;
    return explains && *log ? diagnostic_first_error(arena, log) : result->cause;
}

bool exam_takes_result(Arena *arena, Exam *exam, const CompileRequest *request,
                       const CompileResult *result) {
    static const struct {
        FindingKind kind;
        const char *obstacle;
    } meanings[] = {
        [COMPILE_CRASHED] = {.kind = FINDING_COMPILER_CRASH},
        [COMPILE_INVALID_IR] = {.kind = FINDING_INVALID_IR},
        [COMPILE_HUNG] = {.kind = FINDING_COMPILER_HANG},
        [COMPILE_GARBAGE] = {.kind = FINDING_COMPILER_CRASH},
        [COMPILE_REJECTED] = {.obstacle = "the compiler rejects it"},
        [COMPILE_OUT_OF_REGISTERS] = {.obstacle = "the compiler runs out of registers"},
        [COMPILE_OUT_OF_MEMORY] = {.obstacle = "the compiler runs out of memory"},
        [COMPILE_FLOODED] = {.obstacle = "the compiler floods its output"},
        [COMPILE_STALLED] = {.obstacle = "the compiler stalls"},
    };
    memcpy(exam->logs, result->logs, sizeof exam->logs);
    if (result->status == COMPILE_OK)
        return true;
    if (meanings[result->status].obstacle)
        return exam_give_up(exam, meanings[result->status].obstacle, own_message(arena, result));
    exam_fail(arena, exam,
              (Failure){.kind = meanings[result->status].kind,
                        .pass = result->pass,
                        .cause = result->cause,
                        .log = tool_logs(arena, result),
                        .in_baseline = request->baseline});
    return false;
}

bool exam_wants_ir(const Exam *exam) {
    const Compiler *compiler = exam->compiler;
    return exam_asks(exam, WITNESS_OPTIMIZED_IR) &&
           (compiler->family == COMPILER_CLANG || compiler->tools[TOOL_OPT].name);
}

void exam_count_remark(Arena *arena, Exam *exam, const Remark *remark) {
    for (size_t i = 0; i < exam->remark_counts.count; i++) {
        RemarkCount *known = &exam->remark_counts.items[i];
        if (strcmp(known->pass, remark->pass) == 0 && strcmp(known->name, remark->name) == 0) {
            known->count += remark->count;
            return;
        }
    }
    VEC_PUSH(arena, &exam->remark_counts, (RemarkCount){remark->pass, remark->name, remark->count});
}

// The member whose symbol the text names first, or `count`.
static size_t named_member(const char *text, const Member *members, size_t count) {
    size_t named = count;
    const char *earliest = NULL;
    for (size_t i = 0; text && i < count; i++) {
        const char *at = strstr(text, members[i].exam->prefix);
        if (at && (!earliest || at < earliest)) {
            earliest = at;
            named = i;
        }
    }
    return named;
}

static const char **prefixes_of(Arena *arena, const Member *members, size_t count) {
    const char **prefixes = NEW_ARRAY(arena, const char *, count);
    for (size_t i = 0; i < count; i++)
        prefixes[i] = members[i].exam->prefix;
    return prefixes;
}

static CompileRequest request_for(const Order *order, const Member *members, size_t count) {
    const Exam *first = members[0].exam;
    StrBuf source = {.arena = order->arena};
    const Module **modules = NEW_ARRAY(order->arena, const Module *, count);
    size_t instructions = 0;
    for (size_t i = 0; i < count; i++) {
        modules[i] = members[i].exam->reference->test->module;
        instructions += members[i].exam->reference->instructions;
        strbuf_puts(&source, first->as_c ? members[i].c_text : "");
    }
    if (!first->as_c)
        print_unit(&source, modules, prefixes_of(order->arena, members, count), count,
                   (PrintOptions[]){arch_print_options(first->arch, first->compiler->major)});
    // A short limit screens for hangs; the full one, alone, confirms them.
    unsigned limit = order->oracle->options.compile_seconds;
    unsigned screen = (first->patient ? limit : 2) + (unsigned)(instructions / 500);
    return (CompileRequest){.arch = first->arch,
                            .source = source.data,
                            .source_size = source.length,
                            .is_ir = !first->as_c,
                            .emit = order->emit,
                            .baseline = order->baseline,
                            .scalar = order->scalar,
                            .remarks = order->baseline || order->scalar ? NULL : first->remarks,
                            .cpu_seconds = count == 1 && screen > limit ? limit : screen};
}

static void take_ir(const Order *order, Member *members, size_t count, const StrBuf *ir) {
    Module **parts = NEW_ARRAY(order->arena, Module *, count);
    Error refusal;
    if (!import_parts(order->arena, "the optimized IR", ir->data, ir->length,
                      prefixes_of(order->arena, members, count), count, parts, &refusal))
        return;
    for (size_t i = 0; i < count; i++) {
        members[i].exam->optimized.ir = parts[i];
        members[i].exam->scalar = order->scalar;
    }
}

static void hand_out(const Order *order, Member *members, size_t count,
                     const CompileResult *result) {
    for (size_t i = 0; i < count; i++) {
        Exam *exam = members[i].exam;
        memcpy(exam->logs, result->logs, sizeof exam->logs);
        if (order->emit != EMIT_IR)
            (order->baseline ? &exam->baseline : &exam->optimized)->unit = result->unit;
    }
    if (order->emit != EMIT_OBJECT && result->ir.length)
        take_ir(order, members, count, &result->ir);
    // Statistics of the whole unit go to its first member.
    for (size_t r = 0; r < result->remarks.count; r++) {
        const Remark *remark = &result->remarks.items[r];
        size_t owner = named_member(remark->function, members, count);
        exam_count_remark(order->arena, members[owner < count ? owner : 0].exam, remark);
    }
}

// Compiles the members together. If that fails, it splits them until each culprit is alone.
static bool fill_order(const Order *order, Member *members, size_t count) {
    if (count == 0)
        return true;
    CompileRequest request = request_for(order, members, count);
    CompileResult result;
    if (!compile(order->arena, members[0].exam->compiler, &request, &result, order->error))
        return false;
    if (result.status == COMPILE_OK) {
        hand_out(order, members, count, &result);
        return true;
    }
    if (count == 1) {
        // A build that is made only to be interpreted is not the user's, nor are its failures.
        if (!order->scalar)
            exam_takes_result(order->arena, members[0].exam, &request, &result);
        return true;
    }
    size_t suspect = named_member(result.logs[result.failed_tool], members, count);
    if (suspect < count)
        return fill_order(order, members, suspect) && fill_order(order, members + suspect, 1) &&
               fill_order(order, members + suspect + 1, count - suspect - 1);
    // Each half that holds a hang would use up its time again.
    size_t part =
        result.status == COMPILE_HUNG || result.status == COMPILE_STALLED ? 1 : (count + 1) / 2;
    for (size_t done = 0; done < count; done += part)
        if (!fill_order(order, members + done, count - done < part ? count - done : part))
            return false;
    return true;
}

// Moves the members that pass the test to the front, and returns their number.
static size_t keep_members(Member *members, size_t count, bool (*wanted)(const Exam *exam)) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (wanted(members[i].exam))
            members[kept++] = members[i];
    return kept;
}

static bool is_undecided(const Exam *exam) {
    return !exam->failure && !exam->obstacle;
}

static bool lacks_ir(const Exam *exam) {
    return is_undecided(exam) && !exam->optimized.ir;
}

static bool build_group(Oracle *oracle, Arena *arena, Member *members, size_t count, Error *error) {
    const Exam question = *members[0].exam;
    Order order = {.oracle = oracle, .arena = arena, .baseline = true, .error = error};
    if (exam_asks(&question, WITNESS_BASELINE) && !fill_order(&order, members, count))
        return false;
    count = keep_members(members, count, is_undecided);
    bool wants_code = exam_asks(&question, WITNESS_OPTIMIZED), wants_ir = exam_wants_ir(&question);
    order.baseline = false;
    order.emit = !wants_code                    ? EMIT_IR
                 : wants_ir && !question.scalar ? EMIT_OBJECT_AND_IR
                                                : EMIT_OBJECT;
    if ((wants_code || (wants_ir && !question.scalar)) && !fill_order(&order, members, count))
        return false;
    order.emit = EMIT_IR;
    order.scalar = true;
    return !wants_ir || fill_order(&order, members, keep_members(members, count, lacks_ir));
}

// Gives the exam its prefix and, if its compiler takes C, its text.
static void prepare_member(Arena *arena, Member *member, const Member *previous, size_t number) {
    Exam *exam = member->exam;
    if (previous && previous->exam->reference == exam->reference &&
        previous->exam->compiler == exam->compiler && !previous->exam->obstacle) {
        exam->prefix = previous->exam->prefix;
        exam->as_c = previous->exam->as_c;
        member->c_text = previous->c_text;
        return;
    }
    exam->prefix = arena_printf(arena, "lf%zu_", number);
    if (exam->compiler->family == COMPILER_OPT_LLC)
        return;
    Case *test = case_clone(arena, exam->reference->test);
    case_adopt_c_abi(test);
    StrBuf text = {.arena = arena};
    Error refusal;
    COptions options = {.prefix = exam->prefix, .fuel = exam->reference->most_steps + 1000};
    if (exam->compiler->misreads_printed_c)
        exam_give_up(exam, "the compiler's flags change what C means",
                     exam->compiler->misreads_printed_c);
    else if (!print_c(&text, test, &options, &refusal))
        exam_give_up(exam, "C cannot express it", arena_strdup(arena, refusal.message));
    exam->as_c = test;
    member->c_text = text.data;
}

static bool same_question(const Exam *a, const Exam *b) {
    return strcmp(a->compiler->text, b->compiler->text) == 0 && a->arch == b->arch &&
           a->asked == b->asked && a->scalar == b->scalar;
}

bool build_external(Oracle *oracle, Arena *arena, Exam *exams, size_t count, Error *error) {
    VEC(Member) waiting = {0};
    for (Exam *exam = exams; exam < exams + count; exam++) {
        if (exam->compiler->family == COMPILER_BUILTIN || exam->whole)
            continue;
        Member member = {.exam = exam};
        prepare_member(arena, &member, waiting.count ? &VEC_LAST(&waiting) : NULL, waiting.count);
        if (!exam->obstacle)
            VEC_PUSH(arena, &waiting, member);
    }
    while (waiting.count) {
        const Exam *first = waiting.items[0].exam;
        VEC(Member) group = {0};
        size_t left = 0;
        for (size_t i = 0; i < waiting.count; i++)
            if (same_question(waiting.items[i].exam, first))
                VEC_PUSH(arena, &group, waiting.items[i]);
            else
                waiting.items[left++] = waiting.items[i];
        waiting.count = left;
        if (!build_group(oracle, arena, group.items, group.count, error))
            return false;
    }
    return true;
}
