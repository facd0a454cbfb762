add_library(test_lab_support STATIC likeness.c lab_model.c)
target_include_directories(test_lab_support PUBLIC .)
target_link_libraries(test_lab_support PUBLIC test_support stb)

penumbra_add_test(test_controls.c penumbra_labs penumbra_static)
penumbra_add_test(test_pictures.c penumbra_labs test_lab_support)
penumbra_add_test(test_command.c test_lab_support)
add_dependencies(test_labs_command penumbra_cli)
