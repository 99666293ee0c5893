#include "runners/toolchain/project.h"

#include "support/file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define FIRST_LINE PROJECT_HEADER "1\n"
#define MARK "//> "
enum { BYTES_PER_LINE = 48 };

// The first of each language is the one that loopfuzz writes.
static const struct {
    const char *suffix;
    Language language;
} SUFFIXES[] = {
    {"ll", LANGUAGE_IR},   {"c", LANGUAGE_C},
    {"h", LANGUAGE_C},     {"i", LANGUAGE_C},
    {"cpp", LANGUAGE_CXX}, {"cc", LANGUAGE_CXX},
    {"cxx", LANGUAGE_CXX}, {"c++", LANGUAGE_CXX},
    {"ii", LANGUAGE_CXX},  {"project", LANGUAGE_PROJECT},
};

Language language_of_path(const char *path) {
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < COUNT_OF(SUFFIXES); i++)
        if (strcasecmp(dot + 1, SUFFIXES[i].suffix) == 0)
            return SUFFIXES[i].language;
    return LANGUAGE_IR;
}

const char *language_suffix(Language language) {
    size_t i = 0;
    while (SUFFIXES[i].language != language)
        i++;
    return SUFFIXES[i].suffix;
}

const char *project_plain_name(Arena *arena, const Project *project, size_t source) {
    const char *name = project->sources.items[source].name, *base = path_base_name(name);
    const char *suffix = language_suffix(language_of_path(name));
    if (project->sources.count == 1)
        return arena_printf(arena, "reproducer.%s", suffix);
    char *stem = arena_strndup(arena, base, (size_t)(strrchr(base, '.') - base));
    for (char *c = stem; *c; c++)
        *c = isalnum((unsigned char)*c) ? *c : '_';
    return arena_printf(arena, "%zu-%s.%s", source + 1, stem, suffix);
}

static void print_directive(StrBuf *out, const char *word, const char *suffix, const char *value) {
    strbuf_printf(out, MARK "%s%s%s", word, suffix, value && *value ? " " : "");
    for (const unsigned char *c = (const unsigned char *)(value ? value : ""); *c; c++)
        if (*c < ' ' || *c > '~' || *c == '\\' || (*c == ' ' && !c[1]))
            strbuf_printf(out, "\\%02x", *c);
        else
            strbuf_putc(out, (char)*c);
    strbuf_putc(out, '\n');
}

// Data must come back byte for byte, through a database, JSON and a terminal.
static bool can_stand_as_text(const char *bytes, size_t size, bool is_source) {
    for (size_t i = 0; !is_source && i < size; i++)
        if ((bytes[i] < ' ' && bytes[i] != '\n' && bytes[i] != '\t') || bytes[i] > '~')
            return false;
    return !size || ((is_source || bytes[size - 1] == '\n') && !has_prefix(bytes, MARK) &&
                     !memmem(bytes, size, "\n" MARK, strlen("\n" MARK)));
}

static void print_file(StrBuf *out, const char *word, const NamedFile *file, bool is_source) {
    static const char digits[] = "0123456789abcdef";
    bool is_text = can_stand_as_text(file->bytes, file->size, is_source);
    print_directive(out, word, is_text ? "" : "-hex", file->name);
    if (is_text) {
        strbuf_append(out, file->bytes, file->size);
        strbuf_puts(out, file->size && file->bytes[file->size - 1] != '\n' ? "\n" : "");
        return;
    }
    for (size_t i = 0; i < file->size; i++) {
        unsigned char byte = (unsigned char)file->bytes[i];
        bool ends_line = (i + 1) % BYTES_PER_LINE == 0 || i + 1 == file->size;
        strbuf_append(out, (char[]){digits[byte >> 4], digits[byte & 15], '\n'}, ends_line ? 3 : 2);
    }
}

const char *project_print(Arena *arena, const Project *project) {
    const RunSetup *setup = &project->setup;
    StrBuf out = {.arena = arena};
    strbuf_puts(&out, FIRST_LINE);
    for (size_t i = 0; i < setup->arguments.count; i++)
        print_directive(&out, "argument", "", setup->arguments.items[i]);
    for (size_t i = 0; i < project->sources.count; i++) {
        const ProjectSource *source = &project->sources.items[i];
        print_file(&out, "source", &(NamedFile){source->name, source->text, strlen(source->text)},
                   true);
    }
    if (setup->input.size)
        print_file(&out, "stdin", &setup->input, false);
    for (size_t i = 0; i < setup->files.count; i++)
        print_file(&out, "data", &setup->files.items[i], false);
    return out.data;
}

// -1 unless the text begins with two hexadecimal digits.
static int hex_byte(const char *text) {
    return isxdigit((unsigned char)text[0]) && isxdigit((unsigned char)text[1])
               ? (int)strtol((char[]){text[0], text[1], '\0'}, NULL, 16)
               : -1;
}

static const char *unescape(Arena *arena, const char *at, const char *end) {
    StrBuf value = {.arena = arena};
    for (; at < end; at++) {
        int byte = *at == '\\' ? hex_byte(at + 1) : -1;
        strbuf_putc(&value, byte > 0 ? (char)byte : *at);
        at += byte > 0 ? 2 : 0;
    }
    return strbuf_text(&value);
}

static bool read_body(const char *at, const char *end, bool is_hex, StrBuf *body) {
    if (!is_hex)
        strbuf_append(body, at, (size_t)(end - at));
    for (at += strspn(at, "\n"); is_hex && at < end; at += 2 + strspn(at + 2, "\n")) {
        if (hex_byte(at) < 0)
            return false;
        strbuf_putc(body, (char)hex_byte(at));
    }
    return true;
}

static bool add_entry(Arena *arena, const char *word, NamedFile entry, Project *project,
                      Error *error) {
    Language language = language_of_path(entry.name);
    if (strcmp(word, "argument") == 0 && !entry.size) {
        WORDS_ADD(arena, &project->setup.arguments, entry.name);
    } else if (strcmp(word, "stdin") == 0) {
        project->setup.input = (NamedFile){NULL, entry.bytes, entry.size};
    } else if (strcmp(word, "data") == 0) {
        if (!path_stays_inside(entry.name))
            return error_set(error, ERROR_INPUT, "a data file must lie in the program's folder");
        VEC_PUSH(arena, &project->setup.files, entry);
    } else if (strcmp(word, "source") == 0) {
        if (language != LANGUAGE_C && language != LANGUAGE_CXX)
            return error_set(error, ERROR_INPUT, "a source's name must end in .c or .cpp");
        VEC_PUSH(arena, &project->sources, (ProjectSource){entry.name, entry.bytes, NULL});
    } else {
        return error_set(error, ERROR_INPUT, "expected argument, source, stdin or data");
    }
    return true;
}

static bool read_entry(Arena *arena, const char *line, const char *end, Project *project,
                       Error *error) {
    const char *line_end = strchrnul(line, '\n');
    const char *after = line + strcspn(line, " \n");
    char *word = arena_strndup(arena, line, (size_t)(after - line));
    bool is_hex = has_suffix(word, "-hex");
    word[strlen(word) - (is_hex ? strlen("-hex") : 0)] = '\0';
    StrBuf body = {.arena = arena};
    if (!read_body(line_end + (*line_end != '\0'), end, is_hex, &body))
        return error_set(error, ERROR_INPUT, "expected pairs of hexadecimal digits");
    NamedFile entry = {unescape(arena, after + 1, line_end), strbuf_text(&body), body.length};
    return add_entry(arena, word, entry, project, error);
}

bool project_parse(Arena *arena, const char *name, const char *text, Project *project,
                   Error *error) {
    if (has_prefix(text, PROJECT_HEADER "1\r"))
        return error_set(
            error, ERROR_INPUT,
            "%s: its lines end in CR LF, which changes its data; convert it with dos2unix", name);
    if (!has_prefix(text, FIRST_LINE))
        return error_set(error, ERROR_INPUT, "%s: %s", name,
                         has_prefix(text, PROJECT_HEADER)
                             ? "a project in a newer format; use a newer loopfuzz"
                             : "its first line is not '" PROJECT_HEADER "1'");
    for (const char *at = text + strlen(FIRST_LINE), *end; *at; at = end) {
        const char *next = strstr(at, "\n" MARK);
        end = next ? next + 1 : at + strlen(at);
        bool is_read =
            has_prefix(at, MARK)
                ? read_entry(arena, at + strlen(MARK), end, project, error)
                : error_set(error, ERROR_INPUT, "expected a line that begins with " MARK);
        if (!is_read)
            return error_prefix(error, "%s: '%.*s'", name, (int)strcspn(at, "\n"), at);
    }
    return true;
}
