# `make package`: a tarball, and a .deb where Debian's tools are.
set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
string(TOLOWER "penumbra-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}"
  CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_CONTACT "The Penumbra authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "real-time lighting renderer on WebGPU")
set(CPACK_PACKAGE_DESCRIPTION "Draws glTF, OBJ, STL and PLY models under any number of lights.
It is a command that needs no display, a viewer and a C library.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Vulkan is loaded at run time, so dpkg-shlibdeps cannot see it. Mesa has the software driver.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libvulkan1, mesa-vulkan-drivers")
# NVIDIA's Vulkan driver needs this even with no display.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libegl1)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS ffmpeg)
include(CPack)
