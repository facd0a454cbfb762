penumbra_add_test(test_recorded.c)
add_dependencies(test_abi_recorded penumbra)
target_compile_definitions(test_abi_recorded PRIVATE SHARED_LIBRARY="$<TARGET_FILE:penumbra>")

set(compile ${CMAKE_C_COMPILER} -std=c11 -fsyntax-only -ffreestanding ${CMAKE_CURRENT_SOURCE_DIR}/layout.c
  -I${PROJECT_SOURCE_DIR}/include/penumbra -I${PROJECT_BINARY_DIR}/include)
add_test(NAME abi_layout COMMAND ${compile})
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # With these flags a struct is laid out as on wasm32, and no other compiler is needed.
  add_test(NAME abi_layout_wasm32 COMMAND ${compile} -m32 -malign-double)
endif()
