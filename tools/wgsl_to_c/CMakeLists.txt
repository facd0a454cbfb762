# The translator, which the build runs. It holds the library's own shader joiner and shaders.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(wgsl_to_c ${sources})
set_target_properties(wgsl_to_c PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tools)
target_link_libraries(wgsl_to_c PRIVATE penumbra_joiner m)
