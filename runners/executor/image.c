#include "runners/executor/image.h"

#define EMBED(name, file)                                                   \
    __asm__(".pushsection .rodata\n" #name "_start:\n"                      \
            ".incbin \"" GUEST_IMAGE_FOLDER "/" file "\"\n" #name "_end:\n" \
            ".popsection");                                                 \
    extern const char name##_start[], name##_end[]

EMBED(guest_riscv64, "guest-riscv64");
EMBED(guest_x86_64, "guest-x86_64");
EMBED(qemu_plugin, "plugin.so");

GuestImage plugin_image(void) {
    return (GuestImage){qemu_plugin_start, (size_t)(qemu_plugin_end - qemu_plugin_start)};
}

GuestImage guest_image(Arch arch) {
    if (arch == ARCH_RISCV64)
        return (GuestImage){guest_riscv64_start, (size_t)(guest_riscv64_end - guest_riscv64_start)};
    return (GuestImage){guest_x86_64_start, (size_t)(guest_x86_64_end - guest_x86_64_start)};
}
