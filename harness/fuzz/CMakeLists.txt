# The code that guides libFuzzer is compiled a second time, with instrumentation. Its objects take
# the place of those in the libraries; the rest is linked as it is built for loopfuzz itself.
set(ir ${PROJECT_SOURCE_DIR}/ir)
file(GLOB_RECURSE guiding CONFIGURE_DEPENDS ${ir}/analysis/*.c ${ir}/compiler/*.c)
list(FILTER guiding EXCLUDE REGEX "/compiler/(object/|(context|options|tables)\\.c$)")
file(GLOB importer CONFIGURE_DEPENDS ${ir}/llvm/import/*.c)
file(GLOB worker CONFIGURE_DEPENDS worker/*.c)
# Under AddressSanitizer, one marks its free space and the other sets no limit on address space.
set(sanitizer_aware ${PROJECT_SOURCE_DIR}/support/arena.c ${PROJECT_SOURCE_DIR}/runners/process/isolate.c)
set_source_files_properties(${importer} PROPERTIES COMPILE_OPTIONS "-isystem;${LLVM_includedir}")

# fuzzer_executable(NAME FLAG...): the flags are for the guiding code and the link.
function(fuzzer_executable name)
  add_library(${name}-guiding OBJECT EXCLUDE_FROM_ALL ${guiding} ${importer})
  target_link_libraries(${name}-guiding PRIVATE lf_ir)
  target_compile_options(${name}-guiding PRIVATE ${ARGN})
  add_executable(${name} ${worker} ${sanitizer_aware})
  target_link_libraries(${name} PRIVATE ${name}-guiding lf_harness)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()

# Comparisons are not traced: no operand in the compiler is a copy of an input's bytes.
fuzzer_executable(loopfuzz-fuzzer -O1 -fsanitize=fuzzer-no-link,address,undefined
                  -fno-sanitize-recover=all -fno-sanitize-coverage=trace-cmp,stack-depth)
target_compile_options(loopfuzz-fuzzer PRIVATE -fsanitize=address)

# For bench/coverage. Workers end by SIGKILL, so the counters are mapped to their file.
fuzzer_executable(loopfuzz-fuzzer-coverage -O1 -fsanitize=fuzzer-no-link
                  -fno-sanitize-coverage=trace-cmp,stack-depth
                  -fprofile-instr-generate -fprofile-continuous -fcoverage-mapping)
set_target_properties(loopfuzz-fuzzer-coverage PROPERTIES EXCLUDE_FROM_ALL ON)
