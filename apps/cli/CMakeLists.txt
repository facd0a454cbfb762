if(EMSCRIPTEN)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(penumbra_commands STATIC ${sources})
target_include_directories(penumbra_commands PUBLIC .)
target_link_libraries(penumbra_commands PUBLIC penumbra_app_common penumbra_labs penumbra pthread)

add_executable(penumbra_cli main.c)
set_target_properties(penumbra_cli PROPERTIES OUTPUT_NAME penumbra)
target_link_libraries(penumbra_cli PRIVATE penumbra_commands)
