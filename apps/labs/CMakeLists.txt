# The two labs, with no window or page around them.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(penumbra_labs STATIC ${sources})
target_include_directories(penumbra_labs PUBLIC .)
target_link_libraries(penumbra_labs PUBLIC penumbra_stage)
if(NOT EMSCRIPTEN)
  target_link_libraries(penumbra_labs PUBLIC wgpu)
endif()
