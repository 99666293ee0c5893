loopfuzz_library(runners EXCLUDE "^(guest|plugin)/" USES lf_ir)

# The guest runtime is cross-compiled for each target and embedded in executor/image.c.
file(GLOB guest_sources CONFIGURE_DEPENDS guest/*.c)
file(GLOB guest_headers CONFIGURE_DEPENDS guest/*.h)
set(guest_flags_riscv64 -march=rv64gc -mno-relax -mno-strict-align)
set(guest_flags_x86_64 -march=x86-64)
foreach(arch riscv64 x86_64)
  set(image ${CMAKE_CURRENT_BINARY_DIR}/guest-${arch})
  set(sources ${guest_sources} ${CMAKE_CURRENT_SOURCE_DIR}/guest/${arch}.S)
  add_custom_command(OUTPUT ${image} DEPENDS ${sources} ${guest_headers}
    COMMAND ${LLVM_bindir}/clang --target=${arch}-linux-gnu ${guest_flags_${arch}}
            -std=c11 -O2 -Wall -Wextra -Werror -I${PROJECT_SOURCE_DIR} -ffreestanding -fno-pic
            -fno-stack-protector -fno-vectorize -fno-slp-vectorize -fno-unroll-loops
            -nostdlib -static -fuse-ld=lld -Wl,--image-base=0x8000000,-z,noexecstack
            ${sources} -o ${image}
    VERBATIM)
  set(start ${CMAKE_CURRENT_BINARY_DIR}/start-${arch}.o)
  add_custom_command(OUTPUT ${start} DEPENDS plugin/start.c ${guest_headers}
    COMMAND ${LLVM_bindir}/clang --target=${arch}-linux-gnu ${guest_flags_${arch}}
            -std=c11 -O2 -Wall -Wextra -Werror -I${PROJECT_SOURCE_DIR} -ffreestanding
            -c ${CMAKE_CURRENT_SOURCE_DIR}/plugin/start.c -o ${start}
    VERBATIM)
  list(APPEND guest_images ${image} ${start})
endforeach()

# So is the plugin, which is loaded into qemu and therefore takes none of the build's sanitizers.
file(GLOB plugin_headers CONFIGURE_DEPENDS plugin/*.h)
set(plugin ${CMAKE_CURRENT_BINARY_DIR}/plugin.so)
add_custom_command(OUTPUT ${plugin} DEPENDS plugin/plugin.c ${plugin_headers} ${guest_headers}
  COMMAND ${LLVM_bindir}/clang -std=c11 -D_GNU_SOURCE -O2 -Wall -Wextra -Werror
          -I${PROJECT_SOURCE_DIR} -shared -fPIC -fuse-ld=lld
          ${CMAKE_CURRENT_SOURCE_DIR}/plugin/plugin.c -o ${plugin}
  VERBATIM)
list(APPEND guest_images ${plugin})

set_source_files_properties(executor/image.c PROPERTIES
  OBJECT_DEPENDS "${guest_images}"
  COMPILE_DEFINITIONS "GUEST_IMAGE_FOLDER=\"${CMAKE_CURRENT_BINARY_DIR}\"")
