# The target python_package leaves an importable package in build/python/penumbra: links to the
# sources and to the build's libraries, and what is generated from the header and the tables.
# Debian's own interpreter is the one that has its NumPy.
find_program(PENUMBRA_PYTHON python3 HINTS /usr/bin)
if(NOT PENUMBRA_PYTHON OR PENUMBRA_SANITIZE)
  return()
endif()

set(package ${CMAKE_CURRENT_BINARY_DIR}/penumbra)
file(GLOB modules CONFIGURE_DEPENDS penumbra/*.py penumbra/py.typed)
file(GLOB earlier ${package}/*.py)
list(REMOVE_ITEM earlier ${package}/_api.py)
file(REMOVE ${earlier} ${package}/lib)
file(MAKE_DIRECTORY ${package})
file(CREATE_LINK ${CMAKE_LIBRARY_OUTPUT_DIRECTORY} ${package}/lib SYMBOLIC)
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC)
endforeach()

set(tools ${CMAKE_CURRENT_SOURCE_DIR}/tools)
set(header ${PROJECT_SOURCE_DIR}/include/penumbra/penumbra.h)
add_custom_command(OUTPUT ${package}/_api.py
  COMMAND ${PENUMBRA_PYTHON} ${tools}/write_api.py ${header} ${package}/_api.py
  DEPENDS ${tools}/write_api.py ${header} VERBATIM)
add_custom_command(OUTPUT ${package}/_keys.pyi
  COMMAND ${PENUMBRA_PYTHON} ${tools}/write_keys.py ${package}
  DEPENDS ${tools}/write_keys.py ${package}/_api.py penumbra VERBATIM)
add_custom_target(python_package ALL DEPENDS ${package}/_api.py ${package}/_keys.pyi)
