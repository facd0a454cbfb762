# The `wgpu` target: wgpu-native from WGPU_ROOT, or else the copy that scripts/setup installs.
set(native_prefix ${PROJECT_SOURCE_DIR}/.deps/native)
set(roots ${WGPU_ROOT} $ENV{WGPU_ROOT} ${native_prefix})
if(NOT WGPU_ROOT AND NOT DEFINED ENV{WGPU_ROOT} AND NOT EXISTS ${native_prefix})
  execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/setup --no-system-packages)
endif()
find_library(WGPU_LIBRARY wgpu_native HINTS ${roots} PATH_SUFFIXES lib)
find_path(WGPU_INCLUDE_DIR wgpu.h HINTS ${roots} PATH_SUFFIXES include include/webgpu)
find_path(WEBGPU_INCLUDE_DIR webgpu.h HINTS ${roots} PATH_SUFFIXES include include/webgpu)
if(NOT WGPU_LIBRARY OR NOT WGPU_INCLUDE_DIR OR NOT WEBGPU_INCLUDE_DIR)
  message(FATAL_ERROR "wgpu-native 27 is missing: run scripts/setup, or set WGPU_ROOT to your copy")
endif()

# Copies, so that nothing else in that prefix shadows the system's headers and libraries.
file(COPY ${WGPU_LIBRARY} DESTINATION ${PROJECT_BINARY_DIR}/lib FOLLOW_SYMLINK_CHAIN)
file(COPY ${WGPU_INCLUDE_DIR}/wgpu.h ${WEBGPU_INCLUDE_DIR}/webgpu.h
  DESTINATION ${PROJECT_BINARY_DIR}/include FOLLOW_SYMLINK_CHAIN)
cmake_path(GET WGPU_LIBRARY FILENAME wgpu_file)
add_library(wgpu SHARED IMPORTED GLOBAL)
set_target_properties(wgpu PROPERTIES
  IMPORTED_LOCATION ${PROJECT_BINARY_DIR}/lib/${wgpu_file}
  IMPORTED_NO_SONAME TRUE
  INTERFACE_INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/include)

# Our programs look for this file in ../share/penumbra: see apps/vulkan_setup.
file(GLOB software_driver ${native_prefix}/share/vulkan/icd.d/lvp_icd*.json)
if(software_driver)
  # A link, so that it goes when the checkout does, and the system's driver is used instead.
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/penumbra)
  file(CREATE_LINK ${software_driver} ${PROJECT_BINARY_DIR}/share/penumbra/software_icd.json SYMBOLIC)
endif()
