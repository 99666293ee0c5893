#include "ir/llvm/disassemble.h"

#include <llvm-c/Disassembler.h>
#include <llvm-c/Target.h>
#include <string.h>

Disassembler *disassembler_open(const char *triple, const char *features, bool intel_syntax) {
    LLVMInitializeAllTargetInfos();
    LLVMInitializeAllTargetMCs();
    LLVMInitializeAllDisassemblers();
    LLVMDisasmContextRef context =
        LLVMCreateDisasmCPUFeatures(triple, "", features, NULL, 0, NULL, NULL);
    if (context && intel_syntax)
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
