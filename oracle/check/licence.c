// A compiler that may contract or use fast math has more than one right result for some runs. A
// difference on such a run is no failure, and the input has no verdict.
#include "oracle/check/run.h"

bool excuse_by_licence(Arena *arena, const CheckRequest *request, CheckResult *result, size_t input,
                       const char *difference, Skip *why) {
    FloatLicence licence = request->toolchain->licence;
    const Reference *reference = request->reference;
    const Case *test = check_build_request(request).test;
    bool depends = reference ? licence_dependence(test, &reference->inputs.items[input],
                                                  reference->most_steps + 1000, licence)
                                       .kind != DEPENDS_ON_NOTHING
                             : licence && (!test || licence_may_matter(test->module, licence));
    if (!depends)
        return false;
    result->differs_by_licence = true;
    skip_set(why, SKIP_MAY_BE_ALLOWED,
             arena_printf(arena, "%s; but its flags let the compiler %s", difference,
                          licence == LICENCE_CONTRACT
                              ? "fuse a multiplication and an addition (see -ffp-contract)"
                              : "change floating-point results"));
    return true;
}
