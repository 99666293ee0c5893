#include "ir/text/disassemble.h"

#include <llvm-c/Disassembler.h>
#include <llvm-c/Target.h>
#include <string.h>

Disassembler *disassembler_open(Arch arch) {
    LLVMInitializeAllTargetInfos();
    LLVMInitializeAllTargetMCs();
    LLVMInitializeAllDisassemblers();
    const char *features = arch == ARCH_RISCV64 ? "+m,+a,+f,+d,+c,+v,+zba,+zbb,+zbs,+zicond" : "";
    LLVMDisasmContextRef context =
        LLVMCreateDisasmCPUFeatures(arch_triple(arch), "", features, NULL, 0, NULL, NULL);
    if (context && arch == ARCH_X86_64)
        LLVMSetDisasmOptions(context, LLVMDisassembler_Option_AsmPrinterVariant);
    return context;
}

void disassembler_close(Disassembler *disassembler) {
    if (disassembler)
        LLVMDisasmDispose(disassembler);
}

DisassembledVec disassemble(Disassembler *disassembler, Arena *arena, const uint8_t *bytes,
                            size_t size) {
    DisassembledVec all = {0};
    for (size_t offset = 0, length; offset < size; offset += length) {
        char text[128];
        length = LLVMDisasmInstruction(disassembler, (uint8_t *)bytes + offset, size - offset, 0,
                                       text, sizeof text);
        if (!length) {
            strcpy(text, "?");
            length = 1;
        }
        for (char *gap = text; (gap = strpbrk(gap, "\t\n"));)
            *gap = ' ';
        VEC_PUSH(arena, &all,
                 (Disassembled){(uint32_t)offset, (uint32_t)length,
                                arena_strdup(arena, text + strspn(text, " "))});
    }
    return all;
}
