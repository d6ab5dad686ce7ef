pleat_python_tests()
