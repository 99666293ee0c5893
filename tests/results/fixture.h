// Databases in a temporary folder, for the tests of the store.
#ifndef TESTS_RESULTS_FIXTURE_H
#define TESTS_RESULTS_FIXTURE_H

#include "results/db/campaigns.h"
#include "results/db/findings.h"
#include "tests/common/test.h"

// cmocka's set-up and tear-down: they enter an empty folder and remove it.
int enter_folder(void **state);
int leave_folder(void **state);
#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)

// Each fails the test if the store does.
Store *open_store(const char *path, StoreMode mode);
void commit(Store *store);
// The rows, as CSV without its heading and with semicolons between them.
const char *ask(Store *store, Arena *arena, const char *sql);

// A campaign that tests the compiler "cc". These three need a transaction.
Campaign add_campaign(Store *store);
int64_t add_build(Store *store, const char *compiler);
Recorded add_hit(Store *store, const Campaign *campaign, const char *key, const char *targets,
                 int64_t instructions);

// Lets the clock move on, so that the next change is dated later than the last.
void next_moment(void);

#endif
