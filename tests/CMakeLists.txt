# Each test_*.c in a folder here is a cmocka program and one CTest test. A folder with a
# CMakeLists.txt of its own registers its tests itself.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.c support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC
  support ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/support)
target_compile_definitions(test_support PUBLIC
  TEST_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TEST_BINARY_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(test_support PUBLIC penumbra_static cmocka)

# penumbra_add_test(SOURCE [LIBRARY...]): tests/a/test_b.c becomes the program and the test a_b.
function(penumbra_add_test source)
  cmake_path(ABSOLUTE_PATH source)
  string(REGEX REPLACE ".*/([^/]+)/test_([^/]+)\\.c$" "\\1_\\2" name ${source})
  add_executable(test_${name} ${source})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE test_support vulkan_setup ${ARGN})
  add_test(NAME ${name} COMMAND test_${name})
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
