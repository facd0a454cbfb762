if(NOT EMSCRIPTEN)
  add_executable(penumbra-gallery EXCLUDE_FROM_ALL gallery.c)
  target_link_libraries(penumbra-gallery PRIVATE penumbra_showcase penumbra)
endif()
