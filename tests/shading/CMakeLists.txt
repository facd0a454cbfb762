add_library(shading_probe STATIC probe.c bench.c lamps.c)
target_link_libraries(shading_probe PUBLIC test_support)
target_include_directories(shading_probe PUBLIC ${PROJECT_SOURCE_DIR}/include/penumbra)

file(GLOB tests CONFIGURE_DEPENDS test_*.c)
foreach(test IN LISTS tests)
  penumbra_add_test(${test} shading_probe)
endforeach()
