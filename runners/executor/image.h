// The guest runtime's executables and qemu's counting plugin, which are part of the loopfuzz
// binary.
#ifndef RUNNERS_EXECUTOR_IMAGE_H
#define RUNNERS_EXECUTOR_IMAGE_H

#include "runners/platform/arch.h"

#include <stddef.h>

typedef struct GuestImage {
    const char *bytes;
    size_t size;
} GuestImage;

GuestImage guest_image(Arch arch);
GuestImage plugin_image(void);
// The object of plugin/start.c.
GuestImage start_image(Arch arch);

#endif
