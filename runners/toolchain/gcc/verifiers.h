// Telling the errors of gcc's own verifiers from errors about the source, which look the same.
#ifndef RUNNERS_TOOLCHAIN_GCC_VERIFIERS_H
#define RUNNERS_TOOLCHAIN_GCC_VERIFIERS_H

#include <stdbool.h>

// `complaint` is what follows "error: "; only its first line counts. False if it is not known.
bool is_gcc_verifier_complaint(const char *complaint);

#endif
