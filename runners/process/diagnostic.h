// Making sense of what compilers and linkers write to standard error.
#ifndef RUNNERS_PROCESS_DIAGNOSTIC_H
#define RUNNERS_PROCESS_DIAGNOSTIC_H

#include "runners/process/process.h"

// The line of `text` that holds `at`, without surrounding space, and cut if it is very long.
const char *diagnostic_line_at(Arena *arena, const char *text, const char *at);
// The first line that reports an error, or else the first line that is not empty.
const char *diagnostic_first_error(Arena *arena, const char *text);
// The text without any occurrence of `part`, such as the path of a scratch folder.
const char *diagnostic_without(Arena *arena, const char *text, const char *part);
// The text without colours and without the lines of source that it quotes, which may say anything.
const char *diagnostic_own_words(Arena *arena, const char *text);
// What one of our own verifiers objects to, without the places, names and numbers of one program.
const char *diagnostic_without_particulars(Arena *arena, const char *message);
// Whether the process failed because it could not write a file.
bool diagnostic_disk_is_full(const ProcessResult *process);

#endif
