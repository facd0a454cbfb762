penumbra_add_test(test_promises.c test_driver)
