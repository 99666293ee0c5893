#include "runners/executor/image.h"

#define EMBED(name, file)                                                   \
    __asm__(".pushsection .rodata\n" #name "_start:\n"                      \
            ".incbin \"" GUEST_IMAGE_FOLDER "/" file "\"\n" #name "_end:\n" \
            ".popsection");                                                 \
    extern const char name##_start[], name##_end[]

EMBED(guest_riscv64, "guest-riscv64");
EMBED(guest_x86_64, "guest-x86_64");
EMBED(qemu_plugin, "plugin.so");
EMBED(start_riscv64, "start-riscv64.o");
EMBED(start_x86_64, "start-x86_64.o");

#define IMAGE(name) ((GuestImage){name##_start, (size_t)(name##_end - name##_start)})

GuestImage plugin_image(void) {
    return IMAGE(qemu_plugin);
}

GuestImage guest_image(Arch arch) {
    return arch == ARCH_RISCV64 ? IMAGE(guest_riscv64) : IMAGE(guest_x86_64);
}

GuestImage start_image(Arch arch) {
    return arch == ARCH_RISCV64 ? IMAGE(start_riscv64) : IMAGE(start_x86_64);
}
