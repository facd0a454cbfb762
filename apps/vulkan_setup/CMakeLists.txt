if(NOT EMSCRIPTEN)
  add_library(vulkan_setup OBJECT vulkan_setup.c)
endif()
