# What `make install` and `make package` put in place. Every path in it is relative, so it can move.

# The names that a project links, whether it adds this one as a folder or finds it installed.
add_library(penumbra_with_wgpu INTERFACE)
target_link_libraries(penumbra_with_wgpu INTERFACE penumbra wgpu)
add_library(penumbra::penumbra ALIAS penumbra_with_wgpu)
add_library(penumbra::static ALIAS penumbra_static)

# The bundled libraries lie in a folder of ours, where they cannot clash with other copies.
set(bundled wgpu penumbra_draco penumbra_meshoptimizer)
foreach(target IN LISTS bundled)
  get_target_property(path ${target} IMPORTED_LOCATION)
  cmake_path(GET path FILENAME ${target}_file)
  install(FILES ${path} DESTINATION lib/penumbra)
endforeach()
install(FILES ${PENUMBRA_DENOISER_FILES} DESTINATION lib/penumbra)
# One search path serves the build tree too. CMake would pad a separate one with empty entries,
# which make the loader take libraries from the working folder.
set_target_properties(penumbra PROPERTIES
  INSTALL_RPATH "$ORIGIN/penumbra;$ORIGIN" BUILD_WITH_INSTALL_RPATH ON)
# An RPATH, unlike a RUNPATH, also serves the copies of system libraries, which have none.
target_link_options(penumbra PRIVATE LINKER:--disable-new-dtags)
install(TARGETS penumbra penumbra_static LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
install(CODE "set(build [[${PROJECT_BINARY_DIR}]])
  set(users [[$<TARGET_FILE:penumbra>;${PENUMBRA_DENOISER_FILES}]])"
  SCRIPT ${CMAKE_CURRENT_LIST_DIR}/package/system_libraries.cmake COMPONENT system_libraries)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/penumbra DESTINATION include)
install(FILES ${PROJECT_BINARY_DIR}/include/webgpu.h ${PROJECT_BINARY_DIR}/include/wgpu.h
  DESTINATION include/penumbra)

foreach(program penumbra_cli penumbra-viewer)
  if(TARGET ${program})
    set_target_properties(${program} PROPERTIES
      INSTALL_RPATH "$ORIGIN/../lib;$ORIGIN/../lib/penumbra" BUILD_WITH_INSTALL_RPATH ON)
    install(TARGETS ${program} RUNTIME DESTINATION bin)
  endif()
endforeach()

# The build tree's share/penumbra stays behind, since it points at the checkout's software driver.
if(TARGET penumbra_cli)
  foreach(folder man bash-completion zsh fish)
    install(DIRECTORY ${PROJECT_BINARY_DIR}/share/${folder} DESTINATION share)
  endforeach()
  install(PROGRAMS ${PROJECT_SOURCE_DIR}/scripts/penumbra-array.sbatch DESTINATION share/penumbra
    OPTIONAL)
endif()

# What a program that links the static library must link as well.
get_target_property(static_libraries penumbra_static INTERFACE_LINK_LIBRARIES)
list(REMOVE_ITEM static_libraries ${bundled} PkgConfig::codecs)
list(APPEND static_libraries ${codecs_LIBRARIES} stdc++)
list(JOIN static_libraries " -l" static_flags)
string(PREPEND static_flags ":${penumbra_draco_file} -l:${penumbra_meshoptimizer_file} -l")
target_link_libraries(penumbra_static INTERFACE stdc++) # a project in C alone would not add it

set(generated ${PROJECT_BINARY_DIR}/package-files)
configure_file(${CMAKE_CURRENT_LIST_DIR}/package/penumbra.pc.in ${generated}/penumbra.pc @ONLY)
configure_file(${CMAKE_CURRENT_LIST_DIR}/package/penumbra-static.pc.in
  ${generated}/penumbra-static.pc @ONLY)
configure_file(${CMAKE_CURRENT_LIST_DIR}/package/penumbra-config.cmake.in
  ${generated}/penumbra-config.cmake @ONLY)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(${generated}/penumbra-config-version.cmake
  COMPATIBILITY AnyNewerVersion)
install(FILES ${generated}/penumbra.pc ${generated}/penumbra-static.pc DESTINATION lib/pkgconfig)
install(FILES ${generated}/penumbra-config.cmake ${generated}/penumbra-config-version.cmake
  DESTINATION lib/cmake/penumbra)

set(documents share/doc/penumbra)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${documents} RENAME copyright)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION ${documents} OPTIONAL)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${documents})

# The licences of what is bundled, from conda's records, and of what is compiled in, from Debian's.
foreach(package wgpu-native webgpu-headers draco meshoptimizer openimagedenoise)
  set(kept ${generated}/licenses/${package})
  list(TRANSFORM PENUMBRA_BUNDLED_ROOTS APPEND "/conda-meta/${package}-[0-9]*.json"
    OUTPUT_VARIABLE patterns)
  file(GLOB records ${patterns})
  if(records)
    list(GET records 0 record)
    file(READ ${record} record)
    string(JSON unpacked ERROR_VARIABLE ignored GET "${record}" extracted_package_dir)
    if(EXISTS ${unpacked}/info/licenses)
      file(COPY ${unpacked}/info/licenses/ DESTINATION ${kept} NO_SOURCE_PERMISSIONS)
    endif()
  endif()
  if(EXISTS ${kept})
    install(DIRECTORY ${kept} DESTINATION ${documents}/licenses)
  else()
    install(CODE "message(WARNING \"Add the licence of ${package} before you pass this tree on\")")
  endif()
endforeach()
foreach(package libcglm-dev libstb-dev libxxhash-dev libimgui-dev fonts-open-sans)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${documents}/licenses/${package}
    OPTIONAL)
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  include(${CMAKE_CURRENT_LIST_DIR}/package/cpack.cmake)
endif()
