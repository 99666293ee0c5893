# Tests are found by name, and called AREA/NAME:
#   AREA/test_NAME.c    a cmocka program; the area's other .c files are linked into it
#   AREA/test_NAME.sh   a script that drives the loopfuzz binary (see common/lib.sh)
# Each runs in this folder, with LLVM's tools first on PATH.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB common CONFIGURE_DEPENDS common/*.c)
add_library(test_common STATIC ${common})
target_link_libraries(test_common PUBLIC lf_harness PkgConfig::CMOCKA)

file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c */test_*.sh)
foreach(file IN LISTS tests)
  string(REGEX MATCH "^(.+)/test_(.+)\\.(c|sh)$" matched ${file})
  set(area ${CMAKE_MATCH_1})
  set(name ${CMAKE_MATCH_2})
  if(CMAKE_MATCH_3 STREQUAL "sh")
    add_test(NAME ${area}/${name} COMMAND bash ${file})
  else()
    file(GLOB helpers CONFIGURE_DEPENDS ${area}/*.c)
    list(FILTER helpers EXCLUDE REGEX "/test_[^/]*$")
    if(helpers AND NOT TARGET test_${area})
      add_library(test_${area} STATIC ${helpers})
      target_link_libraries(test_${area} PUBLIC test_common)
    endif()
    add_executable(test_${area}_${name} ${file})
    target_link_libraries(test_${area}_${name} PRIVATE $<TARGET_NAME_IF_EXISTS:test_${area}>
                                                       test_common)
    add_test(NAME ${area}/${name} COMMAND test_${area}_${name})
  endif()
  set_tests_properties(${area}/${name} PROPERTIES
    TIMEOUT 600
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    ENVIRONMENT LOOPFUZZ=$<TARGET_FILE:loopfuzz>
    ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${LLVM_bindir})
endforeach()

# These spend their time in other compilers, or in long searches whose code the other tests run too.
set_tests_properties(
  cli/compare cli/containment cli/external cli/hangs cli/status cost/explain cost/libc cost/samples
  docs/readme fuzz/faults gen/csmith gen/generate gen/induction gen/mutate interp/synthesis
  oracle/blame oracle/causes oracle/cold_part oracle/directives oracle/evidence oracle/functions
  oracle/known oracle/library oracle/meaning oracle/process oracle/qemu_defect oracle/rare_crashes
  oracle/whole passes/refinement programs/cxx programs/findings programs/no_false_report
  programs/several_files released/format_1 runners/failures runners/flags runners/newer_llvm
  runners/platforms runners/users_flags runners/vary text/c_structure text/print_c track/back_end
  track/cvise track/deadline track/dropped_passes track/external track/fixed track/groups
  track/main_c track/one_pass track/pipeline_test track/reduce_source track/shaping_inputs
  track/versions
  PROPERTIES LABELS slow COST 1)
