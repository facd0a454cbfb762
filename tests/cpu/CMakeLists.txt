penumbra_add_test(test_translator.c)
penumbra_add_test(test_back_end.c test_comparing)
target_include_directories(test_cpu_back_end PRIVATE ../reference)
