// The C++ standard library, as a program's IR shows it.
#ifndef IR_LLVM_CXX_LIBRARY_H
#define IR_LLVM_CXX_LIBRARY_H

#include "support/error.h"
#include "support/strbuf.h"

// Whether a mangled name is in namespace std or __gnu_cxx.
bool is_cxx_library_name(const char *name);

// C for the same link. The library allocates too, so all new memory counts as initialized.
#define CLEAN_HEAP_HOOK                                             \
    "void __msan_unpoison(const volatile void *, unsigned long);\n" \
    "void __sanitizer_malloc_hook(void *p, unsigned long n) { __msan_unpoison(p, n); }\n"

// libstdc++ is not built with MemorySanitizer, so all that it writes would pass for uninitialized.
// This takes bitcode that is marked for that sanitizer and not yet instrumented, and makes each
// call into the library count as initializing what it is given. It poisons what the program's own
// code allocates. Fails as import_module does.
bool excuse_cxx_library(const StrBuf *bitcode, StrBuf *excused, Error *error);

#endif
