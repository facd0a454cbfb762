# The libraries that Debian lacks or has too old, which packages carry: each from WGPU_ROOT, or
# else the copy that scripts/setup installs.
set(native_prefix ${PROJECT_SOURCE_DIR}/.deps/native)
set(roots ${WGPU_ROOT} $ENV{WGPU_ROOT} ${native_prefix})
set(PENUMBRA_BUNDLED_ROOTS ${roots} CACHE INTERNAL "")
foreach(file libwgpu_native.so libdraco.so.9 libmeshoptimizer.so libOpenImageDenoise.so.2)
  unset(found)
  find_file(found ${file} HINTS ${roots} PATH_SUFFIXES lib NO_DEFAULT_PATH NO_CACHE)
  if(NOT found)
    execute_process(COMMAND ${CMAKE_COMMAND} -E env --unset=WGPU_ROOT
      ${PROJECT_SOURCE_DIR}/scripts/setup --no-system-packages)
    break()
  endif()
endforeach()

# bundle(TARGET FILE WHAT HEADER...) copies a library and its headers into the build tree, so that
# nothing else in their prefix, above all its libstdc++, shadows the system's. FILE is its soname.
function(bundle target file what)
  set(advice "${what} is missing: run scripts/setup, or set WGPU_ROOT to a prefix that has it")
  find_file(${target}_LIBRARY ${file} HINTS ${roots} PATH_SUFFIXES lib NO_DEFAULT_PATH)
  if(NOT ${target}_LIBRARY)
    message(FATAL_ERROR ${advice})
  endif()
  file(REAL_PATH ${${target}_LIBRARY} real)
  configure_file(${real} ${PROJECT_BINARY_DIR}/lib/${file} COPYONLY)
  foreach(header IN LISTS ARGN)
    find_file(${header}_PATH ${header} HINTS ${roots} PATH_SUFFIXES include include/webgpu
      NO_DEFAULT_PATH)
    if(NOT ${header}_PATH)
      message(FATAL_ERROR ${advice})
    endif()
    file(COPY ${${header}_PATH} DESTINATION ${PROJECT_BINARY_DIR}/include FOLLOW_SYMLINK_CHAIN)
  endforeach()
  add_library(${target} SHARED IMPORTED GLOBAL)
  set_target_properties(${target} PROPERTIES
    IMPORTED_LOCATION ${PROJECT_BINARY_DIR}/lib/${file}
    INTERFACE_INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/include)
endfunction()

bundle(wgpu libwgpu_native.so "wgpu-native 27" wgpu.h webgpu.h)
set_target_properties(wgpu PROPERTIES IMPORTED_NO_SONAME TRUE)
bundle(penumbra_draco libdraco.so.9 "Draco 1.5.7" draco)
bundle(penumbra_meshoptimizer libmeshoptimizer.so "meshoptimizer 1.0" meshoptimizer.h)

# Open Image Denoise is loaded on first use, from beside the others. Its TBB is the system's, since
# conda-forge's needs a newer libstdc++ than a host may have loaded.
find_file(PENUMBRA_DENOISER libOpenImageDenoise.so.2 HINTS ${roots} PATH_SUFFIXES lib NO_DEFAULT_PATH)
set(denoiser_files)
if(PENUMBRA_DENOISER)
  cmake_path(GET PENUMBRA_DENOISER PARENT_PATH folder)
  file(GLOB parts ${folder}/libOpenImageDenoise_core.so.2* ${folder}/libOpenImageDenoise_device_cpu.so.2*)
  foreach(part IN LISTS PENUMBRA_DENOISER parts)
    cmake_path(GET part FILENAME file)
    file(REAL_PATH ${part} real)
    configure_file(${real} ${PROJECT_BINARY_DIR}/lib/${file} COPYONLY)
    list(APPEND denoiser_files ${PROJECT_BINARY_DIR}/lib/${file})
  endforeach()
else()
  message(WARNING "Open Image Denoise is missing, so traced pictures will be less clean: run scripts/setup")
endif()
set(PENUMBRA_DENOISER_FILES ${denoiser_files} CACHE INTERNAL "")

# Our programs look for this file in ../share/penumbra: see apps/vulkan_setup.
file(GLOB software_driver ${native_prefix}/share/vulkan/icd.d/lvp_icd*.json)
if(software_driver)
  # A link, so that it goes when the checkout does, and the system's driver is used instead.
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/penumbra)
  file(CREATE_LINK ${software_driver} ${PROJECT_BINARY_DIR}/share/penumbra/software_icd.json SYMBOLIC)
endif()
