// What models call beyond loopfuzz_log. Only the interpreter runs an input that reaches one of
// these, but the module must link for its other inputs.
#include "runners/exec/guest/guest.h"

void loopfuzz_unwind(void);
void loopfuzz_hang(void);
void *loopfuzz_allocate(uint64_t size, uint64_t align, int zeroed);
void loopfuzz_free(void *pointer);
int *errno_location(void) __asm__("__errno_location");

void loopfuzz_unwind(void) {
    __builtin_trap();
}

void loopfuzz_hang(void) {
    __builtin_trap();
}

void *loopfuzz_allocate(uint64_t size, uint64_t align, int zeroed) {
    (void)size;
    (void)align;
    (void)zeroed;
    __builtin_trap();
}

void loopfuzz_free(void *pointer) {
    (void)pointer;
    __builtin_trap();
}

int *errno_location(void) {
    __builtin_trap();
}
