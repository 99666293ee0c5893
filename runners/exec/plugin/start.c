// Linked into a whole program that is to be counted, in front of its `main`. It moves the stack to
// where the plugin expects it.
#include "runners/exec/guest/protocol.h"
#include "runners/exec/guest/stack.h"

// Linux's values on both targets; the C library's headers may be missing when this is compiled.
enum { READ_WRITE = 3, PRIVATE_ANONYMOUS = 0x22 };
void *mmap(void *address, unsigned long size, int protection, int flags, int file, long offset);
_Noreturn void exit(int status);
_Noreturn void abort(void);

int __real_main(int argc, char **argv, char **environment);
_Noreturn void __wrap_main(int argc, char **argv, char **environment);

// The heap begins after this, and so beyond the addresses that the plugin takes for constants.
__attribute__((used, section(".tested.end"))) static char last_byte = 1;

static _Noreturn void run_main(int argc, char **argv, char **environment) {
    exit(__real_main(argc, argv, environment));
}

_Noreturn void __wrap_main(int argc, char **argv, char **environment) {
    char *wanted = (char *)GUEST_STACK;
    if (mmap(wanted, GUEST_STACK_SIZE, READ_WRITE, PRIVATE_ANONYMOUS, -1, 0) != wanted)
        abort();
    call_on_stack(wanted + GUEST_STACK_SIZE, run_main, argc, argv, environment);
    abort();
}
