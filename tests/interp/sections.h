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
// A module with its models.
Case *parse_case(Arena *arena, const char *text);

#endif
