// A case as one self-contained .ll text, which LLVM's tools read as the plain module. The inputs
// and the models are in comments, in the format that docs/reference/case-files.md describes.
#ifndef IR_CASE_CASE_FILE_H
#define IR_CASE_CASE_FILE_H

#include "ir/case/case.h"
#include "support/error.h"
#include "support/strbuf.h"

// Every version up to this one stays readable. A file says the oldest that has all its lines.
enum { CASE_FORMAT_VERSION = 2 };
// All objects of all inputs together, not counting globals that keep their initializers.
enum { CASE_MAX_INPUT_BYTES = 256 << 20 };
enum { CASE_MAX_OBJECTS = 4096 }; // in one input

// What starts the line that gives the version, a line of input data, and a line of the models.
#define CASE_HEADER "; loopfuzz case, format "
#define CASE_INPUT_MARK ";>"
#define CASE_MODEL_MARK ";|"

void case_print(StrBuf *out, const Case *test);
// Reads a case, or any .ll or .bc file, which gives a case without models and inputs. Fails as
// import_module does, and with ERROR_INPUT if the inputs or the models do not fit the module.
Case *case_parse(Arena *arena, const char *name, const void *bytes, size_t size, Error *error);

#endif
