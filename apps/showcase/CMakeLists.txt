file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(penumbra_showcase STATIC ${sources})
target_include_directories(penumbra_showcase PUBLIC . ${PROJECT_SOURCE_DIR}/include/penumbra)
# The program chooses between the shared and the static libpenumbra.
target_link_libraries(penumbra_showcase PUBLIC penumbra_stage)
