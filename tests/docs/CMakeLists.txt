pleat_python_tests()
pleat_slow_tests(docs_commands)
