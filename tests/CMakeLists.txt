# Each test_*.c in a folder here is a cmocka program and one CTest test. A folder with a
# CMakeLists.txt of its own registers its tests itself.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.c support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC
  support ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/support)
target_compile_definitions(test_support PUBLIC
  TEST_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TEST_BINARY_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(test_support PUBLIC penumbra_static cmocka)

# What support/back_ends.c needs to choose the adapter, and to build a test's kernels for the CPU.
target_link_options(test_support PUBLIC
  LINKER:--wrap=pen_device_open_begin,--undefined=__wrap_pen_device_open_begin)
foreach(width IN LISTS PENUMBRA_CPU_WIDTHS)
  get_target_property(options penumbra_runtime_${width} KERNEL_OPTIONS)
  list(JOIN options " " options)
  file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/tests/compile_${width}.sh CONTENT "set -e
${CMAKE_C_COMPILER_LAUNCHER} '${CMAKE_C_COMPILER}' ${options} -fPIC -I'${PROJECT_SOURCE_DIR}/src' -c kernel.c
'${CMAKE_C_COMPILER}' -shared -o \"$1\" kernel.o '$<JOIN:$<TARGET_OBJECTS:penumbra_runtime_${width}>,' '>' -lm
")
endforeach()

# Tests draw little with each shader, so lavapipe's time goes on compiling. This cuts that to a third.
set(quick_lavapipe GALLIVM_PERF=nopt LP_NATIVE_VECTOR_WIDTH=128)

# penumbra_add_test(SOURCE [LIBRARY...]): tests/a/test_b.c becomes the program and the test a_b.
function(penumbra_add_test source)
  cmake_path(ABSOLUTE_PATH source)
  string(REGEX REPLACE ".*/([^/]+)/test_([^/]+)\\.c$" "\\1_\\2" name ${source})
  add_executable(test_${name} ${source})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE test_support vulkan_setup ${ARGN})
  add_test(NAME ${name} COMMAND test_${name})
  # Tests draw on the best adapter. These run twice instead, once for each back end.
  if(name STREQUAL shading_real_time) # which draws enough to repay optimised shaders
    list(REMOVE_ITEM quick_lavapipe GALLIVM_PERF=nopt)
  endif()
  if(name MATCHES "^(reference_|shading_|render_(trace|textures)$)" AND NOT name MATCHES pipelines)
    add_test(NAME ${name}_webgpu COMMAND test_${name})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "TEST_ADAPTER=cpu;${quick_lavapipe}")
    set_tests_properties(${name}_webgpu PROPERTIES ENVIRONMENT "TEST_ADAPTER=llvmpipe;${quick_lavapipe}")
  elseif(name MATCHES "^(cpu_|base_guest|shading_pipelines)")
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${quick_lavapipe}")
  endif()
endfunction()

file(GLOB folders LIST_DIRECTORIES true CONFIGURE_DEPENDS *)
foreach(folder IN LISTS folders)
  if(EXISTS ${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  else()
    file(GLOB tests CONFIGURE_DEPENDS ${folder}/test_*.c)
    foreach(test IN LISTS tests)
      penumbra_add_test(${test})
    endforeach()
  endif()
endforeach()

# LeakSanitizer cannot follow a fork: what the parent's threads held is lost to the child.
set_tests_properties(base_guest PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
