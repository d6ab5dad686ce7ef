# Defines pleat_jansson, pleat_msgpack, pleat_xxhash, pleat_zstd, pleat_zlib and pleat_opencl, and
# pleat_cmocka if it is there: the system's libraries, or those in PLEAT_SOURCES.
if(PLEAT_SOURCES)
    add_subdirectory(cmake/dependencies)
    return()
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson>=2.11)
# msgpack-c was called msgpack before version 6.
pkg_search_module(MSGPACK REQUIRED IMPORTED_TARGET GLOBAL msgpack-c msgpack)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET GLOBAL libxxhash>=0.8)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET GLOBAL libzstd)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET GLOBAL zlib)
if(PLEAT_TESTS)
    pkg_check_modules(CMOCKA IMPORTED_TARGET GLOBAL cmocka)
endif()

foreach(name jansson msgpack xxhash zstd zlib cmocka)
    string(TOUPPER ${name} found)
    if(TARGET PkgConfig::${found})
        add_library(pleat_${name} ALIAS PkgConfig::${found})
    endif()
endforeach()

# Only the headers: the loader is opened when a device is wanted.
find_path(OPENCL_HEADERS CL/cl.h REQUIRED)
add_library(pleat_opencl INTERFACE)
target_include_directories(pleat_opencl SYSTEM INTERFACE ${OPENCL_HEADERS})
