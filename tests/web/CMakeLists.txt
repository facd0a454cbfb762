# A helper for the browser's tests, which are in apps/web/tests. Node.js runs it.
if(EMSCRIPTEN)
  add_executable(print_shaders EXCLUDE_FROM_ALL print_shaders.c)
  set_target_properties(print_shaders PROPERTIES SUFFIX .cjs)
  target_include_directories(print_shaders PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(print_shaders PRIVATE penumbra_static)
  target_link_options(print_shaders PRIVATE -O1 -sUSE_WEBGPU -sASSERTIONS=0 -sALLOW_MEMORY_GROWTH
    -sSTACK_SIZE=8MB)
endif()
