pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET GLOBAL libzstd)
pleat_layer(scene pleat_simulation PkgConfig::ZSTD PkgConfig::XXHASH)
