if(NOT TARGET penumbra-viewer)
  return()
endif()
add_library(test_desktop STATIC desktop.c)
target_link_libraries(test_desktop PUBLIC test_lab_support X11)
add_dependencies(test_desktop penumbra_cli penumbra-viewer)

penumbra_add_test(test_labs.c test_desktop)
penumbra_add_test(test_scenes.c test_desktop)
