add_library(test_driver STATIC driver.c running.c)
target_link_libraries(test_driver PUBLIC test_support)
add_dependencies(test_driver penumbra_cli)

foreach(test flaws formats usage render sequences batch file_guard server bench corpus)
  penumbra_add_test(test_${test}.c test_driver)
endforeach()
penumbra_add_test(test_resume.c test_driver penumbra_commands)
penumbra_add_test(test_params.c penumbra_stage)
penumbra_add_test(test_scene_file.c test_driver penumbra_showcase)
add_dependencies(test_cli_usage penumbra_manual)

penumbra_add_test(test_fidelity.c test_driver)
add_dependencies(test_cli_fidelity penumbra-fidelity)
target_compile_definitions(test_cli_fidelity PRIVATE
  FIDELITY_PROGRAM="$<TARGET_FILE:penumbra-fidelity>")
