pleat_tests(pleat_base)
pleat_locale_tests(base_number)
