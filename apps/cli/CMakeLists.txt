if(EMSCRIPTEN)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(penumbra_commands STATIC ${sources})
target_include_directories(penumbra_commands PUBLIC .)
target_link_libraries(penumbra_commands PUBLIC penumbra_showcase penumbra_labs penumbra pthread)

add_executable(penumbra_cli main.c)
set_target_properties(penumbra_cli PROPERTIES OUTPUT_NAME penumbra)
target_link_libraries(penumbra_cli PRIVATE penumbra_commands vulkan_setup)

add_executable(penumbra_documents documents/main.c)
set_target_properties(penumbra_documents PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(penumbra_documents PRIVATE penumbra_commands)
set(kinds man bash zsh fish)
set(documents man/man1/penumbra.1 bash-completion/completions/penumbra
  zsh/site-functions/_penumbra fish/vendor_completions.d/penumbra.fish)
list(TRANSFORM documents PREPEND ${PROJECT_BINARY_DIR}/share/)
foreach(kind document IN ZIP_LISTS kinds documents)
  cmake_path(GET document PARENT_PATH folder)
  add_custom_command(OUTPUT ${document}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
    COMMAND penumbra_documents ${kind} ${document}
    DEPENDS penumbra_documents)
endforeach()
add_custom_target(penumbra_manual ALL DEPENDS ${documents})
