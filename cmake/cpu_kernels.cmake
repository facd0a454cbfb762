# The CPU back end's kernels: wgsl_to_c translates the passes, and its C is compiled for each width.
# Included from src/. It adds the objects to the list `objects`.
set(flags_avx2 -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
set(flags_avx512 ${flags_avx2} -mavx512f -mavx512dq -mavx512bw -mavx512vl)
set(lanes_avx512 16)
set(lanes_avx2 8)
set(lanes_portable 4)
set(all_widths portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(all_widths avx512 avx2 portable)
endif()
set(PENUMBRA_CPU_WIDTHS "${all_widths}" CACHE STRING "The CPU back end's instruction sets")

# The same in every build type, and exactly rounded. A kernel is a few huge functions that the
# translator has already simplified: more optimisation gains 3%, and debug information or sanitizers
# would multiply the time to compile.
set(flags -fno-sanitize=all -fno-lto -ffp-contract=off -fno-math-errno -fwrapv -fno-strict-aliasing
  -fno-stack-protector)
set(kernel_flags -O1 -g0 -w)
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  # Kernels have far more values than registers, so moving work earlier only spills it.
  list(APPEND kernel_flags -fipa-ra -fcaller-saves -fpeephole2 -flra-remat -fno-tree-ter
    -fno-tree-loop-im -fno-move-loop-invariants)
  set(kernel_flags_avx2 -mtune-ctrl=^inter_unit_moves_to_vec)
  list(APPEND flags_avx2 -mno-vzeroupper)
  list(APPEND flags_avx512 -mno-vzeroupper)
endif()

add_subdirectory(${PROJECT_SOURCE_DIR}/tools/wgsl_to_c ${PROJECT_BINARY_DIR}/tools/wgsl_to_c.dir)
set(folder ${CMAKE_CURRENT_BINARY_DIR}/kernels)
set(builtins ${PROJECT_SOURCE_DIR}/tools/wgsl_to_c/builtins.wgsl)
file(MAKE_DIRECTORY ${folder})
file(GLOB_RECURSE passes RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/shaders CONFIGURE_DEPENDS
  shaders/*.wgsl)
list(TRANSFORM passes REPLACE "/" "_" OUTPUT_VARIABLE generated)
list(TRANSFORM generated REPLACE "(.+)" "${folder}/\\1.c")
list(APPEND generated ${folder}/program.c)
list(FILTER passes INCLUDE REGEX "^passes/")
list(FILTER passes EXCLUDE REGEX "^passes/(present|unet)") # which only WebGPU runs
add_custom_command(OUTPUT ${folder}/translated BYPRODUCTS ${generated}
  COMMAND wgsl_to_c ${builtins} ${folder} ${passes}
  COMMAND ${CMAKE_COMMAND} -E touch ${folder}/translated
  DEPENDS wgsl_to_c ${builtins}
  COMMENT "Translating the shaders to C")
add_custom_target(penumbra_translation DEPENDS ${folder}/translated)

foreach(width IN LISTS PENUMBRA_CPU_WIDTHS)
  if(NOT width IN_LIST all_widths)
    message(FATAL_ERROR "PENUMBRA_CPU_WIDTHS has \"${width}\"; it may have ${all_widths}")
  endif()
  set(options ${flags} ${flags_${width}} -DPEN_CPU_WIDTH=${width} -DPEN_CPU_LANES=${lanes_${width}})
  add_library(penumbra_runtime_${width} OBJECT device/cpu/simd/runtime.c render/cpu/traversal.c)
  add_library(penumbra_kernels_${width} OBJECT ${generated})
  add_dependencies(penumbra_kernels_${width} penumbra_translation)
  foreach(target penumbra_runtime_${width} penumbra_kernels_${width})
    target_include_directories(${target} PRIVATE .)
    target_compile_options(${target} PRIVATE ${options})
    list(APPEND objects $<TARGET_OBJECTS:${target}>)
  endforeach()
  list(APPEND options ${kernel_flags} ${kernel_flags_${width}})
  target_compile_options(penumbra_kernels_${width} PRIVATE ${options})
  target_compile_options(penumbra_runtime_${width} PRIVATE -O2)
  # For tests that build kernels of their own.
  set_target_properties(penumbra_runtime_${width} PROPERTIES KERNEL_OPTIONS "${options}")
  set_property(SOURCE device/cpu/widths.c APPEND PROPERTY COMPILE_DEFINITIONS PEN_CPU_HAS_${width})
endforeach()
