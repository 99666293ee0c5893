#include "ir/llvm/emit.h"

#include "ir/llvm/import/importer.h"
#include "ir/llvm/print.h"

#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>

static LLVMTargetMachineRef open_machine(const LlvmMachine *machine, char **message) {
    LLVMInitializeAllTargetInfos();
    LLVMInitializeAllTargets();
    LLVMInitializeAllTargetMCs();
    LLVMInitializeAllAsmPrinters();
    LLVMTargetRef target;
    if (LLVMGetTargetFromTriple(machine->triple, &target, message))
        return NULL;
    LLVMTargetMachineOptionsRef options = LLVMCreateTargetMachineOptions();
    LLVMTargetMachineOptionsSetFeatures(options, machine->features ? machine->features : "");
    LLVMTargetMachineOptionsSetABI(options, machine->abi ? machine->abi : "");
    LLVMTargetMachineOptionsSetCodeGenOptLevel(options, LLVMCodeGenLevelNone);
    LLVMTargetMachineRef opened =
        LLVMCreateTargetMachineWithOptions(target, machine->triple, options);
    LLVMDisposeTargetMachineOptions(options);
    return opened;
}

bool emit_with_llvm(StrBuf *elf, const Module *module, const LlvmMachine *machine, Error *error) {
    StrBuf text = {.arena = elf->arena};
    print_module(&text, module, &(PrintOptions){.triple = machine->triple});
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef parsed = parse_llvm(context, "the module", text.data, text.length, true, error);
    char *message = NULL;
    LLVMTargetMachineRef opened = parsed ? open_machine(machine, &message) : NULL;
    LLVMMemoryBufferRef object = NULL;
    if (opened) {
        LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(opened);
        LLVMSetModuleDataLayout(parsed, layout);
        LLVMDisposeTargetData(layout);
        LLVMTargetMachineEmitToMemoryBuffer(opened, parsed, LLVMObjectFile, &message, &object);
        LLVMDisposeTargetMachine(opened);
    }
    if (message)
        error_set(error, ERROR_UNSUPPORTED, "libLLVM cannot compile it: %s", message);
    else if (object)
        strbuf_append(elf, LLVMGetBufferStart(object), LLVMGetBufferSize(object));
    LLVMDisposeMemoryBuffer(object);
    LLVMDisposeMessage(message);
    LLVMContextDispose(context);
    return elf->length > 0;
}
