// Files that the build makes for the guests and for qemu, and that are part of the loopfuzz binary.
#ifndef RUNNERS_PLATFORM_IMAGE_H
#define RUNNERS_PLATFORM_IMAGE_H

#include <stddef.h>

typedef struct Image {
    const char *start, *end;
} Image;

static inline size_t image_size(Image image) {
    return (size_t)(image.end - image.start);
}

// At file scope. IMAGE(name) then initializes an Image.
#define EMBED_IMAGE(name, file)                                             \
    __asm__(".pushsection .rodata\n" #name "_start:\n"                      \
            ".incbin \"" GUEST_IMAGE_FOLDER "/" file "\"\n" #name "_end:\n" \
            ".popsection");                                                 \
    extern const char name##_start[], name##_end[]
#define IMAGE(name) {name##_start, name##_end}

#endif
