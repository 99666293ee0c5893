// Finding and starting the fuzzer.
#include "harness/fuzz/launch.h"

#include "harness/campaign/resume.h"
#include "harness/version.h"
#include "runners/process/version.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct FuzzCommand {
    Arena *arena;
    const char *argv[ARGUMENT_COUNT + 1];
} FuzzCommand;

static const char *find_fuzzer(Arena *arena, Error *error) {
    static const char *const places[] = {"", "../libexec/loopfuzz/"};
    char folder[PATH_MAX] = "/";
    if (realpath("/proc/self/exe", folder))
        strrchr(folder, '/')[1] = '\0';
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *path = arena_printf(arena, "%s%s" FUZZER_NAME, folder, places[i]);
        if (access(path, X_OK) == 0)
            return path;
    }
    error_set(error, ERROR_ENVIRONMENT,
              FUZZER_NAME " is neither in %s nor in %s%s; build or install it with loopfuzz",
              folder, folder, places[1]);
    return NULL;
}

static void become_fuzzer(const Plan *plan, int socket) {
    FuzzCommand launch = *(const FuzzCommand *)plan->serve_context;
    launch.argv[ARGUMENT_BUILD] =
        arena_printf(launch.arena, "%" PRId64, plan->compilers.items[0].build);
    dup2(socket, STDIN_FILENO);
    execv(launch.argv[0], (char *const *)launch.argv);
    _exit(EXIT_FAILURE);
}

bool fuzzer_enlist(Invocation *call, Plan *plan, const FuzzFolders *folders) {
    const char *path = find_fuzzer(call->arena, &call->error);
    const char *version = path ? tool_version(call->arena, path, &call->error) : NULL;
    if (!version)
        return false;
    // Leases and tallies travel as the bytes of structures.
    if (strcmp(version, loopfuzz_version()) != 0)
        return error_set(&call->error, ERROR_ENVIRONMENT,
                         "%s is version %s, but loopfuzz is %s; build or install both", path,
                         version, loopfuzz_version());
    FuzzCommand launch = {.arena = call->arena,
                          .argv = {path, [ARGUMENT_OPTIONS] = options_to_store(call),
                                   [ARGUMENT_CORPUS] = folders->corpus,
                                   [ARGUMENT_SCRATCH] = folders->scratch}};
    plan->serve = become_fuzzer;
    plan->serve_context = arena_copy(call->arena, &launch, sizeof launch);
    return true;
}
