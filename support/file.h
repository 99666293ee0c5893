// Whole files in and out.
#ifndef SUPPORT_FILE_H
#define SUPPORT_FILE_H

#include "support/error.h"
#include "support/strbuf.h"

// The largest input file that any command reads.
enum { FILE_SIZE_LIMIT = 16 << 20 };

// Appends the file to `contents`. Fails with ERROR_INPUT if it is unreadable or over `limit` bytes.
bool file_read(const char *path, size_t limit, StrBuf *contents, Error *error);
// Creates or overwrites a scratch file; replace.h is for a user's. Fails with ERROR_ENVIRONMENT.
bool file_write(const char *path, const void *bytes, size_t size, Error *error);
// Follows links.
bool is_regular_file(const char *path);

bool has_prefix(const char *text, const char *prefix);
bool has_suffix(const char *text, const char *suffix);

#endif
