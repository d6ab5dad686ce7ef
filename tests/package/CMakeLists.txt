if(PLEAT_INSTALL AND NOT PLEAT_SANITIZE AND NOT PLEAT_FUZZ)
    pleat_python_tests(PLEAT_BUILD=${PROJECT_BINARY_DIR})
    pleat_slow_tests(package_fetch)
endif()
