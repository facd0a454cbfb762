if(TARGET python_package)
  add_test(NAME python WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND ${PENUMBRA_PYTHON} -B -m pytest -q -p no:cacheprovider)
  set_tests_properties(python PROPERTIES ENVIRONMENT
    "PYTHONPATH=${PROJECT_BINARY_DIR}/python;PENUMBRA_COMMAND=$<TARGET_FILE:penumbra_cli>")
endif()
