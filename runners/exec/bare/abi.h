// Calling one function with scalars, by the platform's convention.
#ifndef RUNNERS_EXEC_BARE_ABI_H
#define RUNNERS_EXEC_BARE_ABI_H

#include "ir/core/ir.h"
#include "runners/exec/guest/protocol.h"
#include "runners/platform/platform.h"

// Whether the function takes and returns only scalars that fit a register, in C's convention.
bool abi_is_scalar(const Function *function);

// Puts the arguments in the call's registers and in `stack`, which has room for all of them.
// Returns the number of stack words. Bits that the callee may not rely on are junk. See Job for
// `from_c`.
size_t abi_pass_arguments(const Platform *platform, const Function *function, bool from_c,
                          const uint64_t *arguments, GuestCall *call, uint64_t *stack);

// The return value, zero-extended.
uint64_t abi_result(const Function *function, const GuestRegisters *returned);

// The name of a register that the callee should have restored and did not, or NULL.
const char *abi_unrestored_register(const Platform *platform, uint64_t stack_pointer,
                                    const GuestRegisters *returned);

#endif
