// What reduced cases need, and whether that keeps one bug together and two apart.
#include "ir/case/case_file.h"
#include "oracle/needs/constructs.h"
#include "oracle/needs/quota.h"
#include "tests/common/test.h"

#include <string.h>

enum { MOST_HITS = 16 };

// The needs of different hits of one bug in LLVM 22 or gcc 16.
static const char *const ONE_BUG[][MOST_HITS] = {
    // loop-reduce: poison flags of a comparison
    {"float,samesign,loop,nest", "samesign,loop", "load,samesign,loop,exits",
     "samesign,loop,recurrence", "samesign,loop,exits", "resize,samesign,loop,choice",
     "resize,convert,load,float,samesign,loop,nest,recurrence", "store,samesign,loop",
     "resize,store,samesign,loop", "resize,store,samesign,loop,recurrence",
     "resize,load,no-wrap,samesign,loop,recurrence", "load,store,samesign,loop,recurrence"},
    // loop-unroll: wrong result
    {"subtract,loop,recurrence", "subtract,divide,loop,nest,recurrence",
     "subtract,divide,call,loop,recurrence", "subtract,load,attribute,loop,choice,recurrence",
     "subtract,resize,loop,recurrence", "subtract,bitwise,resize,loop,nest,recurrence",
     "subtract,resize,load,loop,recurrence", "subtract,store,loop,recurrence",
     "subtract,bitwise,loop,nest,recurrence"},
    // loop-vectorize: poison flags
    {"subtract,multiply,no-wrap,loop,recurrence", "subtract,no-wrap,loop,recurrence"},
    // loop-vectorize: wrong result
    {"resize,reinterpret,load,float,loop,recurrence", "multiply,loop,recurrence", "loop,recurrence",
     "resize,load,loop,recurrence", "loop,choice,recurrence", "subtract,loop,nest,recurrence",
     "resize,load,loop,nest,recurrence"},
    // slp-vectorizer: poison flags
    {"subtract,resize,no-wrap,loop,recurrence", "subtract,no-wrap",
     "subtract,no-wrap,loop,recurrence",
     "subtract,resize,convert,store,float,no-wrap,loop,recurrence",
     "subtract,no-wrap,loop,choice,recurrence", "subtract,load,store,local,no-wrap",
     "subtract,call,no-wrap,loop,recurrence", "resize,store,no-wrap,loop"},
    // slp-vectorizer: wrong result
    {"bitwise", "multiply"},
    // loop-bound-split: wrong result
    {"loop,choice,recurrence", "resize,store,loop,choice,inclusive,stride", "loop,choice"},
    // lsplit: wrong result
    {"choice,loop,recurrence", "loop,choice", "choice,loop"},
};

static const char *const TWO_BUGS[][2] = {
    // sccp-final-value and niter-step-past-bound
    {"load,store,local,block,loop,recurrence", "resize,store,no-wrap,loop,inclusive,stride"},
    // gisel-stack-signext and gisel-wide-store
    {"resize,stack-argument", "shift,resize,odd-width"},
    {"subtract,loop,recurrence", "divide,loop,recurrence"},
    {"subtract,no-wrap", "multiply,no-wrap"},
    {"multiply", ""},
};

static FoundNeeds exact(const char *text) {
    return (FoundNeeds){needs_from_text(text), .are_exact = true};
}

// The exceptions are hits that need one operation each, and not the same.
TEST(any_hit_of_a_bug_explains_the_others) {
    int apart = 0;
    for (size_t bug = 0; bug < COUNT_OF(ONE_BUG); bug++)
        for (const char *const *a = ONE_BUG[bug]; *a; a++)
            for (const char *const *b = a; *b; b++)
                apart += needs_likeness(exact(*a), exact(*b)) == 0;
    assert_in_range(apart, 0, 2);
}

TEST(two_bugs_stay_apart) {
    for (size_t i = 0; i < COUNT_OF(TWO_BUGS); i++)
        assert_true(needs_likeness(exact(TWO_BUGS[i][0]), exact(TWO_BUGS[i][1])) == 0);
}

TEST(an_unreduced_hit_is_new_only_if_it_lacks_the_needs) {
    FoundNeeds known = exact("divide,nest"), whole = exact("divide,call,loop,nest,switch,float");
    whole.are_exact = false;
    assert_true(needs_likeness(known, whole) > 0);
    assert_true(needs_likeness(known, ANY_NEEDS) > 0);
    whole.constructs &= ~known.constructs;
    assert_true(needs_likeness(known, whole) == 0);
}

TEST(a_frequent_bug_leaves_searches_for_a_rare_one) {
    enum { NIGHT = 200000, MOST_SEARCHES = NIGHT / 400 };
    SearchQuota quota = {0};
    size_t searches = 0;
    for (size_t programs = 0; programs < NIGHT; programs += 10)
        searches += quota_take_sample(&quota, programs);
    while (searches <= MOST_SEARCHES && quota_take_other(&quota, NIGHT))
        searches++;
    assert_true(quota.others > 0);
    assert_in_range(searches, NIGHT / 1000, MOST_SEARCHES);
    assert_true(quota_take_other(&quota, NIGHT + 1000));
}

TEST(a_case_names_its_constructs) {
    static const char text[] = CASE_HEADER "1\n"
                                           "define i32 @f(i32 %n) {\n"
                                           "entry:\n  br label %loop\n"
                                           "loop:\n"
                                           "  %i = phi i32 [ 0, %entry ], [ %next, %loop ]\n"
                                           "  %product = phi i32 [ 1, %entry ], [ %more, %loop ]\n"
                                           "  %more = mul i32 %product, %n\n"
                                           "  %next = add nsw i32 %i, 3\n"
                                           "  %done = icmp sgt i32 %next, %n\n"
                                           "  br i1 %done, label %exit, label %loop\n"
                                           "exit:\n  ret i32 %more\n}\n"
                                           ";> input @f\n;>   argument 7\n";
    const Case *test = case_parse(arena, "test.ll", text, strlen(text), &(Error){0});
    assert_non_null(test);
    Needs all = case_constructs(arena, test);
    assert_string_equal(needs_to_text(arena, all),
                        "multiply,no-wrap,loop,inclusive,stride,recurrence");
    assert_string_equal(
        title_with_needs(arena, "wrong", all),
        "wrong, in code with a multiplication, a no-wrap flag and an inclusive bound");
    Needs product = needs_from_text("multiply,unheard-of");
    assert_true(case_constructs(arena, case_replacing(arena, test, product, PLAIN_ADDITION)) ==
                (all & ~product));
}

TEST(a_narrow_counter_is_a_counter) {
    static const char text[] = CASE_HEADER "1\n"
                                           "define void @f(i32 %n) {\n"
                                           "entry:\n  br label %loop\n"
                                           "loop:\n"
                                           "  %i = phi i16 [ 0, %entry ], [ %next, %loop ]\n"
                                           "  %wide = sext i16 %i to i32\n"
                                           "  %sum = add i32 %wide, 3\n"
                                           "  %next = trunc i32 %sum to i16\n"
                                           "  %more = icmp slt i32 %wide, %n\n"
                                           "  br i1 %more, label %loop, label %exit\n"
                                           "exit:\n  ret void\n}\n"
                                           ";> input @f\n;>   argument 7\n";
    const Case *test = case_parse(arena, "test.ll", text, strlen(text), &(Error){0});
    assert_non_null(test);
    assert_string_equal(needs_to_text(arena, case_constructs(arena, test)), "resize,loop,stride");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_hit_of_a_bug_explains_the_others),
        cmocka_unit_test(two_bugs_stay_apart),
        cmocka_unit_test(an_unreduced_hit_is_new_only_if_it_lacks_the_needs),
        cmocka_unit_test(a_frequent_bug_leaves_searches_for_a_rare_one),
        cmocka_unit_test(a_case_names_its_constructs),
        cmocka_unit_test(a_narrow_counter_is_a_counter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
