// The rest of <string.h>, as far as ir/case/library.def lists it.
#include "runners/exec/guest/guest.h"

void *mempcpy(void *to, const void *from, size_t size);
void bzero(void *to, size_t size);
int strncmp(const char *left, const char *right, size_t limit);
int strcmp(const char *left, const char *right);
char *strchr(const char *text, int c);
char *strrchr(const char *text, int c);
char *strstr(const char *text, const char *part);
size_t strspn(const char *text, const char *set);
size_t strcspn(const char *text, const char *set);
char *strpbrk(const char *text, const char *set);
char *stpcpy(char *to, const char *from);
char *strcpy(char *to, const char *from);
char *strncpy(char *to, const char *from, size_t size);
char *strncat(char *to, const char *from, size_t limit);
char *strcat(char *to, const char *from);

void *mempcpy(void *to, const void *from, size_t size) {
    return (char *)memcpy(to, from, size) + size;
}

void bzero(void *to, size_t size) {
    memset(to, 0, size);
}

int strncmp(const char *left, const char *right, size_t limit) {
    for (; limit; limit--, left++, right++)
        if (!*left || *left != *right)
            return (uint8_t)*left - (uint8_t)*right;
    return 0;
}

int strcmp(const char *left, const char *right) {
    return strncmp(left, right, SIZE_MAX);
}

char *strchr(const char *text, int c) {
    for (; *text != (char)c; text++)
        if (!*text)
            return NULL;
    return (char *)text;
}

char *strrchr(const char *text, int c) {
    for (size_t at = strlen(text) + 1; at-- > 0;)
        if (text[at] == (char)c)
            return (char *)text + at;
    return NULL;
}

char *strstr(const char *text, const char *part) {
    for (size_t length = strlen(part); strncmp(text, part, length) != 0; text++)
        if (!*text)
            return NULL;
    return (char *)text;
}

size_t strspn(const char *text, const char *set) {
    size_t length = 0;
    while (text[length] && strchr(set, text[length]))
        length++;
    return length;
}

size_t strcspn(const char *text, const char *set) {
    size_t length = 0;
    while (!strchr(set, text[length]))
        length++;
    return length;
}

char *strpbrk(const char *text, const char *set) {
    text += strcspn(text, set);
    return *text ? (char *)text : NULL;
}

char *stpcpy(char *to, const char *from) {
    return (char *)mempcpy(to, from, strlen(from) + 1) - 1;
}

char *strcpy(char *to, const char *from) {
    stpcpy(to, from);
    return to;
}

char *strncpy(char *to, const char *from, size_t size) {
    size_t length = strnlen(from, size);
    memset(mempcpy(to, from, length), 0, size - length);
    return to;
}

char *strncat(char *to, const char *from, size_t limit) {
    *(char *)mempcpy(to + strlen(to), from, strnlen(from, limit)) = '\0';
    return to;
}

char *strcat(char *to, const char *from) {
    return strncat(to, from, SIZE_MAX);
}
