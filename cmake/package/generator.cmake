# Run by cpack for each kind of package. The .deb depends on Debian's libraries, and so gets their
# security updates, in place of the copies in the component system_libraries.
if(CPACK_GENERATOR STREQUAL "DEB")
  list(TRANSFORM CPACK_INSTALL_CMAKE_PROJECTS REPLACE "^ALL$" Unspecified)
endif()
