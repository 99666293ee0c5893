// The loopfuzz binary. Everything else in this folder is a library, which the tests link too.
#include "harness/cli/dispatch.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

// With a standard stream closed, the next file to be opened would receive its output.
static void fill_closed_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
}

int main(int argc, const char **argv) {
    fill_closed_streams();
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(SIGXFSZ, SIG_IGN); // a file-size limit is then a write error, like a full disk
    signal(SIGCHLD, SIG_DFL); // if it is inherited as ignored, no child can be waited for

    return (int)dispatch(argc, argv);
}
