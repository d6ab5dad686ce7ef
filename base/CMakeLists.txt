pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson>=2.11)
pleat_layer(base Threads::Threads PkgConfig::JANSSON m ${CMAKE_DL_LIBS})
