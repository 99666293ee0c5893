// What code expects of its thread: the stack protector's guard, and thread-local data. The linker
// puts such data among the ordinary globals, and gives out its distance from the thread pointer.
#include "runners/exec/guest/guest.h"

extern const uint64_t __stack_chk_guard;
_Noreturn void __stack_chk_fail(void);
void *__tls_get_addr(const uint64_t module_and_offset[2]);

const uint64_t __stack_chk_guard = CANARY;

void __stack_chk_fail(void) {
    end_call(GUEST_ABORTED, 0);
}

void *__tls_get_addr(const uint64_t module_and_offset[2]) {
    return pointer_to(GUEST_THREAD + module_and_offset[1]);
}
