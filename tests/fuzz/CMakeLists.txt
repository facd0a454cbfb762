# Each fuzz_NAME.c is a libFuzzer program; `make fuzz-NAME` builds and runs it.
option(PENUMBRA_FUZZ "Build the fuzzers, which need Clang" OFF)
if(NOT PENUMBRA_FUZZ)
  return()
endif()

# The readers are compiled again, instrumented and without the GPU code.
set(root ${PROJECT_SOURCE_DIR})
file(GLOB_RECURSE readers CONFIGURE_DEPENDS ${root}/support/*.c ${root}/src/base/*.c
  ${root}/src/scene/*.c ${root}/src/import/*.c ${root}/src/import/*.cpp ${root}/src/stage/*.c)
list(FILTER readers EXCLUDE REGEX "_web\\.c$|/stage/(api|sequence)[^/]*$")
add_library(fuzzed STATIC ${readers})
target_include_directories(fuzzed PUBLIC
  ${root}/include/penumbra ${root}/src ${root}/support ${root}/src/stage)
target_compile_definitions(fuzzed PUBLIC FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
target_compile_options(fuzzed PUBLIC -O1 -g1 -UNDEBUG
  -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
target_link_options(fuzzed PUBLIC -fsanitize=fuzzer,address,undefined)
get_target_property(libraries penumbra_objects LINK_LIBRARIES)
list(REMOVE_ITEM libraries wgpu)
target_link_libraries(fuzzed PUBLIC ${libraries})

file(GLOB fuzzers CONFIGURE_DEPENDS fuzz_*.c)
foreach(source IN LISTS fuzzers)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE fuzzed)
endforeach()
