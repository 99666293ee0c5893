loopfuzz_library(harness EXCLUDE "^(main\\.c$|fuzz/worker/)" USES lf_gen lf_oracle lf_results)

# Runs at every build, and touches the header only when the commit has changed.
set(version_header ${CMAKE_CURRENT_BINARY_DIR}/version_text.h)
add_custom_target(version_text
  COMMAND ${CMAKE_COMMAND} -DVERSION=${PROJECT_VERSION} -DOUTPUT=${version_header}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/version.cmake
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  BYPRODUCTS ${version_header})
add_dependencies(lf_harness version_text)
target_include_directories(lf_harness SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

add_executable(loopfuzz main.c)
target_link_libraries(loopfuzz PRIVATE lf_harness)
set_target_properties(loopfuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_subdirectory(fuzz)
