# msgpack-c was called msgpack before version 6.
pkg_search_module(MSGPACK REQUIRED IMPORTED_TARGET GLOBAL msgpack-c msgpack)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET GLOBAL libxxhash>=0.8)

pleat_layer(mesh pleat_arena pleat_spatial PkgConfig::MSGPACK PkgConfig::XXHASH)
