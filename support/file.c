#include "support/file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

bool file_read(const char *path, size_t limit, StrBuf *contents, Error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return error_set(error, ERROR_INPUT, "%s: cannot read: %s", path, strerror(errno));
    char piece[1 << 16];
    size_t total = 0;
    while (total <= limit && !feof(file) && !ferror(file)) {
        size_t size = fread(piece, 1, sizeof piece, file);
        strbuf_append(contents, piece, size);
        total += size;
    }
    int cause = ferror(file) ? errno : 0;
    fclose(file);
    if (cause)
        return error_set(error, ERROR_INPUT, "%s: cannot read: %s", path, strerror(cause));
    if (total > limit)
        return error_set(error, ERROR_INPUT, "%s: too large: the limit is %zu bytes", path, limit);
    return true;
}

bool file_write(const char *path, const void *bytes, size_t size, Error *error) {
    FILE *file = fopen(path, "wbe");
    bool written = file && (size == 0 || fwrite(bytes, 1, size, file) == size);
    if ((file && fclose(file) != 0) || !written)
        return error_set(error, ERROR_ENVIRONMENT, "%s: cannot write: %s", path, strerror(errno));
    return true;
}

bool is_regular_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool has_prefix(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool has_suffix(const char *text, const char *suffix) {
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}
