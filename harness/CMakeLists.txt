loopfuzz_library(harness EXCLUDE "^main\\.c$" USES lf_gen lf_oracle lf_results)

add_executable(loopfuzz main.c)
target_link_libraries(loopfuzz PRIVATE lf_harness)
set_target_properties(loopfuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
