pleat_tests(pleat_spatial)
