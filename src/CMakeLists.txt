file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
# A file named *_native.* or *_web.* is built for that platform alone.
if(EMSCRIPTEN)
  list(FILTER sources EXCLUDE REGEX "_native\\.c(pp)?$|/(device|render)/cpu/")
else()
  list(FILTER sources EXCLUDE REGEX "_web\\.c(pp)?$|/device/cpu/simd/|/render/cpu/")
endif()

# The stage stands on the public API alone, so the programs, which reach deeper into it than its
# public calls do, can link a copy beside the shared library. Those calls are in stage/api.c.
set(stage_sources ${sources})
list(FILTER stage_sources INCLUDE REGEX "/src/stage/[^/]+$")
list(FILTER stage_sources EXCLUDE REGEX "/api[^/]*\\.c$")
list(REMOVE_ITEM sources ${stage_sources})
add_library(penumbra_stage_objects OBJECT ${stage_sources})
target_include_directories(penumbra_stage_objects PUBLIC
  stage ${PROJECT_SOURCE_DIR}/include/penumbra ${PROJECT_SOURCE_DIR}/support)
add_library(penumbra_stage STATIC $<TARGET_OBJECTS:penumbra_support>)
target_link_libraries(penumbra_stage PUBLIC penumbra_stage_objects m)

# The shaders and their joiner, which the build's translator holds too.
set(joiner_sources ${sources})
list(FILTER joiner_sources INCLUDE REGEX "/src/(device/shader_[^/]+|base/(array|error)\\.c)$")
list(REMOVE_ITEM sources ${joiner_sources})
add_library(penumbra_joiner OBJECT ${joiner_sources})
target_include_directories(penumbra_joiner PUBLIC . ${PROJECT_SOURCE_DIR}/include/penumbra)

add_library(penumbra_objects OBJECT ${sources})
target_include_directories(penumbra_objects PRIVATE
  . ${PROJECT_SOURCE_DIR}/include/penumbra ${PROJECT_SOURCE_DIR}/support)

file(GLOB_RECURSE shaders CONFIGURE_DEPENDS shaders/*.wgsl render/layout/*.h)
set(api_header ${PROJECT_SOURCE_DIR}/include/penumbra/penumbra.h)
add_custom_command(OUTPUT shader_files.c
  COMMAND ${CMAKE_COMMAND} -DSOURCE_DIR=${CMAKE_CURRENT_SOURCE_DIR}
    -DAPI_HEADER=${api_header} -DOUTPUT=shader_files.c
    -P ${PROJECT_SOURCE_DIR}/cmake/embed_shaders.cmake
  DEPENDS ${shaders} ${api_header} ${PROJECT_SOURCE_DIR}/cmake/embed_shaders.cmake)
target_sources(penumbra_joiner PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/shader_files.c)

set(objects $<TARGET_OBJECTS:penumbra_objects> $<TARGET_OBJECTS:penumbra_stage_objects>
  $<TARGET_OBJECTS:penumbra_joiner> $<TARGET_OBJECTS:penumbra_support>)
if(NOT EMSCRIPTEN)
  include(${PROJECT_SOURCE_DIR}/cmake/cpu_kernels.cmake)
endif()
add_library(penumbra_static STATIC ${objects})
set_target_properties(penumbra_static PROPERTIES OUTPUT_NAME penumbra)
target_include_directories(penumbra_static PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/penumbra>
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

if(EMSCRIPTEN)
  add_library(penumbra ALIAS penumbra_static)
  return()
endif()

include(${PROJECT_SOURCE_DIR}/cmake/bundled.cmake)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET GLOBAL spng libturbojpeg libwebp libdeflate libzstd
  OpenEXR)
set(dependencies wgpu penumbra_draco penumbra_meshoptimizer PkgConfig::codecs
  m pthread ${CMAKE_DL_LIBS})
target_link_libraries(penumbra_objects PRIVATE ${dependencies})
target_link_libraries(penumbra_static PUBLIC ${dependencies})

add_library(penumbra SHARED ${objects})
set_target_properties(penumbra PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
target_include_directories(penumbra PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/penumbra>
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(penumbra PRIVATE ${dependencies})
# The pool's threads may outlive a dlclose().
target_link_options(penumbra PRIVATE LINKER:-z,nodelete
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
