// Switching stacks, for the start-up code of a whole program whose instructions are counted.
#ifndef RUNNERS_EXEC_GUEST_STACK_H
#define RUNNERS_EXEC_GUEST_STACK_H

// The function must not return.
static inline void call_on_stack(char *top, void (*function)(int, char **, char **), int argc,
                                 char **argv, char **environment) {
#if defined(__riscv)
    __asm__ volatile("mv sp, %0; mv a0, %2; mv a1, %3; mv a2, %4; jalr %1"
                     :
                     : "r"(top), "r"(function), "r"((long)argc), "r"(argv), "r"(environment)
                     : "a0", "a1", "a2", "memory");
#elif defined(__x86_64__)
    __asm__ volatile("mov %0, %%rsp; call *%1"
                     :
                     : "r"(top), "r"(function), "D"(argc), "S"(argv), "d"(environment)
                     : "memory");
#else
#error "write call_on_stack for this architecture"
#endif
}

#endif
