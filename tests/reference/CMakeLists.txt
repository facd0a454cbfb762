add_library(test_comparing STATIC comparing.c sample_scene.c)
target_link_libraries(test_comparing PUBLIC test_support)

file(GLOB tests CONFIGURE_DEPENDS test_*.c)
foreach(test IN LISTS tests)
  penumbra_add_test(${test} test_comparing)
endforeach()

# Debian 12's own lavapipe silently ends an invocation's loops after 65,535 iterations.
set(debian_driver /usr/share/vulkan/icd.d/lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json)
if(TARGET test_reference_heavy)
  add_test(NAME reference_heavy_debian COMMAND test_reference_heavy ${debian_driver})
  set_tests_properties(reference_heavy_debian PROPERTIES
    ENVIRONMENT "VK_DRIVER_FILES=${debian_driver};TEST_ADAPTER=llvmpipe" SKIP_RETURN_CODE 77)
endif()
