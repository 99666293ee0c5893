// The probe is bitcode because every later LLVM reads that, while its text changes.
#include "ir/llvm/reader/protocol.h"

#include "ir/llvm/import/importer.h"

#include <llvm-c/BitWriter.h>

static const char PROBE[] =
    "@a = weak_odr local_unnamed_addr global double -0.0\n"
    "@b = linkonce unnamed_addr constant [2 x half] [half 1.5, half 0.0]\n"
    "@c = common thread_local global i128 0\n"
    "@d = extern_weak global bfloat\n"
    "declare coldcc ptr @get(i64, i64) allockind(\"alloc,zeroed\") allocsize(1, 0)\n"
    "declare nofpclass(snan ninf pzero) float @use(ptr captures(address, ret: provenance))\n"
    "    memory(read, argmem: write, errnomem: none) vscale_range(2, 8)\n"
    "define <2 x float> @f(ptr align 8 dereferenceable(4) %p, i32 %n, <2 x float> %v) {\n"
    "  %q = getelementptr nusw i8, ptr %p, i32 %n\n"
    "  %r = getelementptr inbounds nuw i8, ptr %q, i32 %n\n"
    "  %old = atomicrmw umin ptr %r, i32 %n acq_rel\n"
    "  %new = load atomic i32, ptr %p acquire, align 4\n"
    "  %x = notail call float @use(ptr %p)\n"
    "  %c = icmp sle i32 %old, %new\n"
    "  br i1 %c, label %then, label %exit\n"
    "then:\n"
    "  %u = fcmp nnan ugt float %x, 1.0\n"
    "  %y = fmul nsz arcp <2 x float> %v, <float -0.0, float -0.0>\n"
    "  %z = select ninf afn i1 %u, <2 x float> %y, <2 x float> zeroinitializer\n"
    "  switch i32 %n, label %exit [i32 7, label %then]\n"
    "exit:\n"
    "  %w = phi reassoc <2 x float> [%v, %0], [%z, %then]\n"
    "  br label %end\n"
    "end:\n"
    "  ret <2 x float> %w\n"
    "}\n";

StrBuf reader_probe(Arena *arena) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMMemoryBufferRef buffer = LLVMWriteBitcodeToMemoryBuffer(
        parse_llvm(context, "the probe", PROBE, sizeof PROBE - 1, true, &(Error){0}));
    StrBuf bitcode = {.arena = arena};
    strbuf_append(&bitcode, LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
    LLVMDisposeMemoryBuffer(buffer);
    LLVMContextDispose(context);
    return bitcode;
}
