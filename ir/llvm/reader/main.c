// The reader: see protocol.h. Its standard input is a socket. It first sends its LLVM's major
// version, and then answers requests until the socket is closed.
#include "ir/llvm/reader/protocol.h"

#include <llvm-c/Core.h>
#include <sys/time.h>
#include <unistd.h>

enum { CPU_SECONDS_PER_REQUEST = 60 };

int main(void) {
    Arena arena = {0};
    unsigned major;
    LLVMGetVersion(&major, NULL, NULL);
    StrBuf reply = {.arena = &arena};
    strbuf_printf(&reply, "%u", major);
    while (reader_send(STDIN_FILENO, &reply)) {
        arena_free(&arena);
        StrBuf request = reply = (StrBuf){.arena = &arena};
        if (!reader_receive(STDIN_FILENO, &request))
            break;
        setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = CPU_SECONDS_PER_REQUEST},
                  NULL);
        reader_answer(&arena, &request, &reply);
    }
    arena_free(&arena);
    return 0;
}
