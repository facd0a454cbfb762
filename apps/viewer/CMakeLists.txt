# The window is a program of its own, so that `penumbra` runs without any window library.
if(EMSCRIPTEN)
  return()
endif()
pkg_check_modules(toolkit QUIET IMPORTED_TARGET glfw3 imgui>=1.86 imgui<1.91 x11)
find_file(VIEWER_REGULAR_FONT OpenSans-Regular.ttf
  PATHS /usr/share/fonts PATH_SUFFIXES truetype/open-sans open-sans TTF)
find_file(VIEWER_BOLD_FONT OpenSans-Semibold.ttf
  PATHS /usr/share/fonts PATH_SUFFIXES truetype/open-sans open-sans TTF)
if(NOT toolkit_FOUND OR NOT VIEWER_REGULAR_FONT OR NOT VIEWER_BOLD_FONT)
  message(WARNING "penumbra-viewer is left out: it needs GLFW, Dear ImGui 1.86 to 1.90, Xlib and "
    "Open Sans. The library and the command are built without it.")
  # So that the build after they are installed looks again.
  pkg_get_variable(search_path pkg-config pc_path)
  string(REPLACE ":" ";" search_path "${search_path}")
  file(GLOB folders LIST_DIRECTORIES true ${search_path} /usr/share/fonts/*)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folders})
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c ui/*.c ui/*.cpp)
add_executable(penumbra-viewer ${sources})
set_source_files_properties(ui/fonts.c PROPERTIES COMPILE_DEFINITIONS
  "REGULAR_FONT=\"${VIEWER_REGULAR_FONT}\";BOLD_FONT=\"${VIEWER_BOLD_FONT}\"")
target_link_libraries(penumbra-viewer PRIVATE
  penumbra_commands penumbra_interaction vulkan_setup PkgConfig::toolkit wgpu pthread)
