// A case as one self-contained .ll text, which LLVM's tools read as the plain module.
#ifndef IR_CASE_CASE_FILE_H
#define IR_CASE_CASE_FILE_H

#include "ir/case/case.h"
#include "support/error.h"
#include "support/strbuf.h"

void case_print(StrBuf *out, const Case *test);
// Reads a case, or any .ll or .bc file, which gives a case without models and inputs. Fails as
// import_module does.
Case *case_parse(Arena *arena, const char *name, const void *bytes, size_t size, Error *error);

#endif
