// The file: refusals, migrations, locks and a full disk.
#include "results/db/sql.h"
#include "support/file.h"
#include "tests/results/fixture.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static StrBuf bytes_of(Arena *arena, const char *path) {
    StrBuf bytes = {.arena = arena};
    Error error;
    assert_true(file_read(path, FILE_SIZE_LIMIT, &bytes, &error));
    return bytes;
}

static void assert_unchanged(Arena *arena, const char *path, StrBuf before) {
    StrBuf after = bytes_of(arena, path);
    assert_int_equal(after.length, before.length);
    assert_memory_equal(after.data, before.data, before.length);
}

static void run_plain_sql(const char *path, const char *sql) {
    sqlite3 *db;
    assert_int_equal(sqlite3_open(path, &db), SQLITE_OK);
    assert_int_equal(sqlite3_exec(db, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(db);
}

static void make_database(const char *path) {
    Store *store = open_store(path, STORE_CREATE);
    store_begin(store);
    Campaign campaign = add_campaign(store);
    add_hit(store, &campaign, "a", "riscv64", 10);
    commit(store);
    store_close(store);
}

static void assert_refused(Arena *arena, const char *path, StoreOptions options, const char *why) {
    StrBuf before = bytes_of(arena, path);
    Error error;
    assert_null(store_open(path, &options, &error));
    assert_int_equal(error.kind, ERROR_INPUT);
    assert_contains(error.message, path);
    assert_contains(error.message, why);
    assert_unchanged(arena, path, before);
}

TEST(other_files_are_refused_untouched) {
    Error error;
    assert_true(file_write("text.db", "x", 1, &error));
    run_plain_sql("foreign.db", "PRAGMA journal_mode = WAL; CREATE TABLE t (x)");
    make_database("newer.db");
    run_plain_sql("newer.db", "PRAGMA user_version = 1000");
    make_database("cut.db");
    assert_int_equal(truncate("cut.db", 9000), 0);
    for (StoreMode mode = STORE_READ; mode <= STORE_CREATE; mode++) {
        StoreOptions options = {.mode = mode};
        assert_refused(arena, "text.db", options, "not a loopfuzz database");
        assert_refused(arena, "foreign.db", options, "not a loopfuzz database");
        assert_refused(arena, "newer.db", options, "format 1000 is newer");
        assert_refused(arena, "cut.db", options, "corrupt");
    }
    assert_int_not_equal(access("foreign.db-wal", F_OK), 0);
}

TEST(a_damaged_page_is_noticed_before_writing) {
    Error error;
    make_database("a.db");
    StrBuf bytes = bytes_of(arena, "a.db");
    memset(bytes.data + 4096, 0x55, 4096);
    assert_true(file_write("a.db", bytes.data, bytes.length, &error));
    assert_refused(arena, "a.db", (StoreOptions){.mode = STORE_CREATE}, "corrupt");
}

TEST(only_creating_creates) {
    Error error;
    assert_null(store_open("a.db", &(StoreOptions){.mode = STORE_READ}, &error));
    assert_null(store_open("a.db", &(StoreOptions){.mode = STORE_UPDATE}, &error));
    assert_int_not_equal(access("a.db", F_OK), 0);
    make_database(":memory:");
    assert_int_equal(access(":memory:", F_OK), 0);
}

static Migrations with_one_more(Arena *arena, const char *script) {
    size_t count = store_migrations.count;
    const char **scripts = NEW_ARRAY(arena, const char *, count + 1);
    for (size_t i = 0; i < count; i++)
        scripts[i] = store_migrations.scripts[i];
    scripts[count] = script;
    return (Migrations){scripts, count + 1};
}

TEST(an_old_format_is_migrated_only_by_a_writer) {
    make_database("a.db");
    StrBuf before = bytes_of(arena, "a.db");
    Migrations next = with_one_more(arena, "CREATE TABLE added AS SELECT title FROM findings");
    for (StoreMode mode = STORE_READ; mode <= STORE_UPDATE; mode++) {
        assert_unchanged(arena, "a.db", before);
        Error error;
        Store *store =
            store_open("a.db", &(StoreOptions){.mode = mode, .migrations = &next}, &error);
        assert_non_null(store);
        assert_string_equal(ask(store, arena, "SELECT * FROM added"), "a");
        store_close(store);
    }
    assert_refused(arena, "a.db", (StoreOptions){.mode = STORE_READ}, "newer");
}

TEST(a_migration_that_fails_leaves_no_trace) {
    make_database("a.db");
    Migrations next = with_one_more(arena, "DELETE FROM hits; DELETE FROM nowhere");
    assert_refused(arena, "a.db", (StoreOptions){.mode = STORE_UPDATE, .migrations = &next},
                   "nowhere");
}

static bool end_reading(void *reader, double waited_seconds) {
    if (waited_seconds > 0)
        commit(reader);
    return true;
}

static bool give_up(void *context, double waited_seconds) {
    (void)context, (void)waited_seconds;
    return false;
}

static bool write_beside_reader(bool (*keep_waiting)(void *, double), Error *error) {
    Store *reader = open_store("a.db", STORE_READ);
    StoreOptions options = {.mode = STORE_UPDATE, .keep_waiting = keep_waiting, .context = reader};
    Store *writer = store_open("a.db", &options, error);
    store_begin(reader);
    store_begin(writer);
    add_campaign(writer);
    bool written = store_commit(writer, error);
    store_close(writer);
    store_close(reader);
    return written;
}

TEST(a_reader_delays_a_write_and_does_not_lose_it) {
    make_database("a.db");
    Error error;
    assert_false(write_beside_reader(give_up, &error));
    assert_int_equal(error.kind, ERROR_ENVIRONMENT);
    assert_true(write_beside_reader(end_reading, &error));
    Store *store = open_store("a.db", STORE_READ);
    assert_string_equal(ask(store, arena, "SELECT count(*) FROM campaigns"), "2");
    store_close(store);
}

TEST(a_full_disk_leaves_the_last_commit) {
    make_database("a.db");
    Store *store = open_store("a.db", STORE_UPDATE);
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes_of(arena, "a.db").length, before.rlim_max});
    store_begin(store);
    Campaign campaign = add_campaign(store);
    for (int i = 0; i < 100; i++)
        add_hit(store, &campaign, arena_printf(arena, "%0500d", i), "riscv64", 10);
    Error error;
    bool written = store_commit(store, &error);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_false(written);
    assert_int_equal(error.kind, ERROR_ENVIRONMENT);
    assert_string_equal(ask(store, arena, "PRAGMA integrity_check"), "ok");
    assert_string_equal(ask(store, arena, "SELECT title, hits FROM findings"), "a,1");
    store_close(store);
}

TEST(progress_is_joined_and_never_counted_twice) {
    Store *store = open_store("a.db", STORE_CREATE);
    store_begin(store);
    Campaign campaign = add_campaign(store);
    const Range ranges[] = {{8, 12}, {0, 4}, {20, 30}, {4, 8}, {19, 20}};
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        store_add_progress(store, campaign.id, ranges[i]);
    commit(store);
    assert_string_equal(ask(store, arena, "SELECT first, beyond FROM progress"), "0,12;19,30");

    Error error;
    store_begin(store);
    store_add_progress(store, campaign.id, (Range){11, 13});
    assert_false(store_commit(store, &error));

    Campaign stale = campaign;
    store_begin(store);
    store_update_campaign(store, &campaign);
    commit(store);
    store_begin(store);
    store_update_campaign(store, &stale);
    assert_false(store_commit(store, &error));
    assert_contains(error.message, "another process has resumed");
    store_close(store);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(other_files_are_refused_untouched),
        IN_FOLDER(a_damaged_page_is_noticed_before_writing),
        IN_FOLDER(only_creating_creates),
        IN_FOLDER(an_old_format_is_migrated_only_by_a_writer),
        IN_FOLDER(a_migration_that_fails_leaves_no_trace),
        IN_FOLDER(a_reader_delays_a_write_and_does_not_lose_it),
        IN_FOLDER(a_full_disk_leaves_the_last_commit),
        IN_FOLDER(progress_is_joined_and_never_counted_twice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
