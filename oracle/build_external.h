// Cases through clang, gcc, opt and llc. The first two get C and the others LLVM IR.
#ifndef ORACLE_BUILD_EXTERNAL_H
#define ORACLE_BUILD_EXTERNAL_H

#include "oracle/exam.h"
#include "runners/compile.h"

// Gives each exam of an external compiler, whole programs aside, the builds that it asks for, a
// failure or an obstacle. Exams with the same compiler and target share a translation unit.
bool build_external(Oracle *oracle, Arena *arena, Exam *exams, size_t count, Error *error);

// Whether the compilation succeeded. If not, the exam gets the failure or the obstacle.
bool exam_takes_result(Arena *arena, Exam *exam, const CompileRequest *request,
                       const CompileResult *result);
// Whether the exam asks for optimized IR, and its compiler has any.
bool exam_wants_ir(const Exam *exam);
void exam_count_remark(Arena *arena, Exam *exam, const Remark *remark);

#endif
