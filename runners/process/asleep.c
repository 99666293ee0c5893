// The scheduler's state of each thread, from /proc.
#include "runners/process/asleep.h"

#include "support/file.h"
#include "support/vec.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

enum { PROC_FILE_LIMIT = 1 << 20 };

typedef VEC(long) PidVec;

// Empty if the thread has gone.
static char *read_thread_file(Arena *arena, long pid, const char *thread, const char *name) {
    StrBuf text = {.arena = arena};
    file_read(arena_printf(arena, "/proc/%ld/task/%s/%s", pid, thread, name), PROC_FILE_LIMIT,
              &text, &(Error){0});
    return arena_strdup(arena, strbuf_text(&text));
}

// The state follows the name, which may itself hold parentheses. A zombie waits for its parent.
static bool thread_is_asleep(Arena *arena, long pid, const char *thread) {
    const char *rest = strrchr(read_thread_file(arena, pid, thread, "stat"), ')');
    return rest && (has_prefix(rest, ") S") || has_prefix(rest, ") Z"));
}

// Adds the process's children to `tree`.
static bool threads_are_asleep(Arena *arena, long pid, PidVec *tree) {
    DIR *threads = opendir(arena_printf(arena, "/proc/%ld/task", pid));
    if (!threads)
        return false;
    bool asleep = true;
    for (const struct dirent *thread; asleep && (thread = readdir(threads));) {
        if (*thread->d_name == '.')
            continue;
        asleep = thread_is_asleep(arena, pid, thread->d_name);
        char *rest = read_thread_file(arena, pid, thread->d_name, "children");
        for (long child; (child = strtol(rest, &rest, 10)) > 0;)
            VEC_PUSH(arena, tree, child);
    }
    closedir(threads);
    return asleep;
}

bool process_tree_is_asleep(pid_t root) {
    Arena arena = {0};
    PidVec tree = {0};
    VEC_PUSH(&arena, &tree, root);
    bool asleep = true;
    for (size_t i = 0; asleep && i < tree.count; i++)
        asleep = threads_are_asleep(&arena, tree.items[i], &tree);
    arena_free(&arena);
    return asleep;
}
