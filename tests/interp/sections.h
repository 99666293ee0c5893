// Files that hold many small modules, each under a line "=== TITLE".
#ifndef TESTS_INTERP_SECTIONS_H
#define TESTS_INTERP_SECTIONS_H

#include "ir/case/case.h"

typedef struct TextSection {
    const char *title;
    const char *text;
} TextSection;

typedef VEC(TextSection) SectionVec;

SectionVec read_sections(Arena *arena, const char *path);
// The text without the lines that start with `dropped`, and without the other side's signs.
const char *side_of(Arena *arena, const char *text, char dropped);
// The rest of the line that starts with `label`, or NULL.
const char *labelled_line(Arena *arena, const char *text, const char *label);
// A module with its models.
Case *parse_case(Arena *arena, const char *text);

#endif
