# What a viewer does, apart from any toolkit: the window and the web page share it.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(penumbra_interaction STATIC ${sources})
target_include_directories(penumbra_interaction PUBLIC .)
target_link_libraries(penumbra_interaction PUBLIC penumbra_showcase)
