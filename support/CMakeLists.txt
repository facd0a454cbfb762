# Plumbing that both the library and the programs compile in. It knows nothing of either.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(penumbra_support OBJECT ${sources})
target_include_directories(penumbra_support PUBLIC ${PROJECT_SOURCE_DIR}/support)
