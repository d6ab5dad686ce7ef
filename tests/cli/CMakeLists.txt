# Each file runs the built program as a user would.
pleat_python_tests()
