# The static site, in PENUMBRA_SITE: the library and the programs' C as WebAssembly, and the pages.
if(NOT EMSCRIPTEN)
  return()
endif()
set(PENUMBRA_SITE ${PROJECT_BINARY_DIR}/web CACHE PATH "Where the site is put")

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(penumbra_web ${sources})
set_target_properties(penumbra_web PROPERTIES
  OUTPUT_NAME penumbra RUNTIME_OUTPUT_DIRECTORY ${PENUMBRA_SITE})
target_link_libraries(penumbra_web PRIVATE penumbra_labs penumbra_interaction penumbra_static)
# conda-forge's binaryen is too old to link at -O2 or above; the code is still compiled at -O2.
target_link_options(penumbra_web PRIVATE -O1 --no-entry LINKER:--strip-all
  -sUSE_WEBGPU -sEXPORT_ES6 -sENVIRONMENT=web -sDYNAMIC_EXECUTION=0 -sASSERTIONS=0
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=8MB -sFORCE_FILESYSTEM
  -sEXPORTED_RUNTIME_METHODS=ccall,FS,WebGPU)

file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/site
  site/*.js site/*.css site/*.svg)
foreach(file IN LISTS files)
  configure_file(site/${file} ${PENUMBRA_SITE}/${file} COPYONLY)
endforeach()

foreach(file meshoptimizer/meshopt_decoder.mjs meshoptimizer/LICENSE.md fzstd/esm/index.mjs
    fzstd/LICENSE draco3d/draco_decoder_nodejs.js draco3d/draco_decoder.wasm draco3d/package.json)
  # Not every server knows that .mjs is JavaScript.
  string(REPLACE .mjs .js served ${file})
  configure_file(node_modules/${file} ${PENUMBRA_SITE}/decoders/${served} COPYONLY)
endforeach()
# The draco3d package lacks its licence's text, which Debian keeps for all.
file(GLOB apache_licence /usr/share/common-licenses/Apache-2.0)
file(COPY ${apache_licence} DESTINATION ${PENUMBRA_SITE}/decoders/draco3d)

# Puts pages/NAME.html, which is a page's <main>, into the frame that all share.
function(add_page name title script)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
    pages/${name}.html pages/overlays.html)
  file(READ pages/overlays.html overlays)
  file(READ pages/${name}.html main)
  string(CONFIGURE "${main}" main @ONLY)
  set(${name}_current " aria-current=\"page\"")
  configure_file(pages/frame.html ${PENUMBRA_SITE}/${name}.html @ONLY)
endfunction()

add_page(index "Showcase" showcase_page.js)
add_page(viewer "Model viewer" viewer_page.js)
add_page(lights "Lights lab" lights_page.js)
add_page(ggx "GGX lab" ggx_page.js)
