find_library(LLVM_LIBRARY NAMES LLVM-${LOOPFUZZ_LLVM_VERSION} LLVM HINTS ${LLVM_libdir} REQUIRED)

loopfuzz_library(ir USES lf_support PkgConfig::JANSSON PkgConfig::POPT ${LLVM_LIBRARY})

# Only these see LLVM's headers.
file(GLOB importer CONFIGURE_DEPENDS text/import*.c text/disassemble.c
     text/survey.c text/instrument.c)
set_source_files_properties(${importer} PROPERTIES COMPILE_OPTIONS "-isystem;${LLVM_includedir}")
