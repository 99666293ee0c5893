// Starting, waking and ending the process that runs the guest runtime.
#include "runners/exec/bare/guest.h"

#include "runners/process/diagnostic.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum { START_ATTEMPTS = 5, START_CPU_SECONDS = 10, ASLEEP_SECONDS = 60 };

static const size_t SHARED_SIZE = SHARED_REPLY_OFFSET + sizeof(Reply);

static bool share_memory(Guest *guest, Error *error) {
    if (!memory_file_create(&guest->shared, NULL, 0, error))
        return false;
    void *mapping = MAP_FAILED;
    if (ftruncate(guest->shared.fd, (off_t)SHARED_SIZE) == 0)
        mapping = mmap(NULL, SHARED_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, guest->shared.fd, 0);
    if (mapping == MAP_FAILED)
        return error_set(error, ERROR_ENVIRONMENT, "cannot share memory with qemu: %s",
                         strerror(errno));
    guest->mapping = mapping;
    guest->text = (Window){guest->mapping + SHARED_TEXT_OFFSET, GUEST_TEXT, GUEST_TEXT_SIZE, 0};
    guest->request =
        (Window){guest->mapping + SHARED_REQUEST_OFFSET, GUEST_REQUEST, GUEST_REQUEST_SIZE, 0};
    guest->reply = (Reply *)(guest->mapping + SHARED_REPLY_OFFSET);
    return true;
}

bool guest_open(Arena *arena, Guest *guest, const Platform *platform, bool counting, Error *error) {
    Platform *own = arena_copy(arena, platform, sizeof *own);
    own->emulator.folder = arena_strdup(arena, own->emulator.folder);
    own->emulator.cpu = arena_strdup(arena, own->emulator.cpu);
    *guest = (Guest){.platform = own,
                     .helpers = {.arena = arena, .platform = own},
                     .image.fd = -1,
                     .shared.fd = -1};
    Image image = platform->guest;
    if (!platform_launcher(arena, platform, &guest->command, error) ||
        !memory_file_create(&guest->image, image.start, image_size(image), error))
        return false;
    guest->runtime = unit_from_elf(arena, own, image.start, image_size(image), error);
    if (!guest->runtime)
        return false;
    if (counting) {
        guest->plugin = counter_open(arena, guest->runtime, "guest_enter", "guest_leave",
                                     &guest->command, error);
        if (!guest->plugin)
            return false;
    }
    WORDS_ADD(arena, &guest->command, guest->image.path);
    return share_memory(guest, error);
}

void guest_close(Guest *guest) {
    Arena arena = {0};
    if (guest->process.pid)
        guest_stop(&arena, guest, &(const char *){NULL});
    arena_free(&arena);
    if (guest->mapping)
        munmap(guest->mapping, SHARED_SIZE);
    counter_close(guest->plugin);
    memory_file_close(&guest->shared);
    memory_file_close(&guest->image);
}

static double guest_cpu_seconds(const Guest *guest) {
    clockid_t clock;
    struct timespec used;
    if (!guest->process.pid || clock_getcpuclockid(guest->process.pid, &clock) != 0 ||
        clock_gettime(clock, &used) != 0)
        return 0;
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

// The guest times each run itself. This watch is for code that has broken that timer, so it starts
// only after a silent second.
static int await_wake(const Guest *guest, double cpu_seconds) {
    double first = -1, last = -1;
    for (int idle_seconds = 0; idle_seconds < ASLEEP_SECONDS;) {
        unsigned char wake;
        ssize_t size = recv(guest->socket, &wake, 1, 0);
        if (size == 1)
            return wake;
        if (size == 0 || (errno != EAGAIN && errno != EINTR))
            return WAKE_DEAD;
        if (errno == EINTR)
            continue;
        double now = guest_cpu_seconds(guest);
        first = first < 0 ? now : first;
        if (now - first > cpu_seconds)
            return WAKE_SPINNING;
        idle_seconds = now > last ? 0 : idle_seconds + 1;
        last = now;
    }
    return WAKE_ASLEEP;
}

int guest_resume(Guest *guest, double cpu_seconds) {
    while (send(guest->socket, "", 1, MSG_NOSIGNAL) != 1)
        if (errno != EINTR)
            return WAKE_DEAD;
    return await_wake(guest, cpu_seconds);
}

static bool launch(Guest *guest, Error *error) {
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return error_set(error, ERROR_ENVIRONMENT, "cannot make a socket: %s", strerror(errno));
    guest->socket = sockets[0];
    setsockopt(guest->socket, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = 1},
               sizeof(struct timeval));
    const PluginLink *plugin = guest->plugin;
    int descriptors[] = {guest->image.fd, plugin ? plugin->image.fd : -1,
                         plugin ? plugin->output.fd : -1};
    Command command = {.argv = guest->command.items,
                       .environment = plugin ? plugin->environment.items : NULL,
                       .descriptors = descriptors,
                       .descriptor_count = plugin ? COUNT_OF(descriptors) : 1};
    bool started = memory_file_create(&guest->messages, NULL, 0, error) &&
                   process_start(&guest->process, &command,
                                 (int[]){guest->shared.fd, sockets[1], guest->messages.fd}, error);
    close(sockets[1]);
    if (!started) {
        close(guest->socket);
        memory_file_close(&guest->messages);
    }
    return started;
}

bool guest_start(Guest *guest, Error *error) {
    guest->text.used = 0;
    guest->data = (Region){0};
    memset(guest->objects, 0, sizeof guest->objects);
    memset(guest->reply->used, 0, sizeof guest->reply->used);
    for (int attempt = 0; attempt < START_ATTEMPTS; attempt++) {
        if (!launch(guest, error))
            return false;
        int wake = await_wake(guest, START_CPU_SECONDS);
        if (wake == WAKE_IDLE)
            return true;
        Arena arena = {0};
        const char *reason;
        Loss loss = guest_stop(&arena, guest, &reason);
        error_set(error, ERROR_ENVIRONMENT, "%s does not start%s: %s", guest->command.items[0],
                  guest->plugin ? " with a plugin, which counting needs" : "",
                  wake == WAKE_DEAD ? reason : "it does not answer as it should");
        arena_free(&arena);
        bool again = loss == LOSS_OUTSIDE || (guest->plugin && counter_try_newer(guest->plugin));
        if (!again || wake != WAKE_DEAD)
            break;
    }
    return false;
}

Loss guest_stop(Arena *arena, Guest *guest, const char **reason) {
    ProcessResult result;
    process_stop(&guest->process, &result);
    close(guest->socket);
    char messages[512] = "";
    bool spoke = pread(guest->messages.fd, messages, sizeof messages - 1, 0) > 0;
    memory_file_close(&guest->messages);
    *reason = process_describe_ending(arena, &result);
    if (process_was_killed(&result))
        return LOSS_OUTSIDE;
    if (!spoke || strstr(messages, "uncaught target signal"))
        return LOSS_WRECKED;
    *reason = diagnostic_first_error(arena, messages + strspn(messages, "*\n"));
    return LOSS_FAILED;
}
