add_library(gltf_document STATIC document.c draco_encoder.cpp)
target_link_libraries(gltf_document PUBLIC test_support)

file(GLOB tests CONFIGURE_DEPENDS test_*.c)
foreach(test IN LISTS tests)
  penumbra_add_test(${test} gltf_document)
endforeach()
