# What the command, the viewer and the web page share: options, scene files and staging.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(penumbra_app_common STATIC ${sources} $<TARGET_OBJECTS:penumbra_support>)
target_include_directories(penumbra_app_common PUBLIC
  . ${PROJECT_SOURCE_DIR}/support ${PROJECT_SOURCE_DIR}/include/penumbra)
# The program chooses between the shared and the static libpenumbra.
target_link_libraries(penumbra_app_common PUBLIC penumbra_showcase m)
