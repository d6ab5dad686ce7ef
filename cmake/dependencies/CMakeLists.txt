# Static libraries from the sources that scripts/fetch-sources unpacks. Their own builds would each
# probe the compiler for what every platform of ours has, and make programs that are not needed.
set(CMAKE_C_EXTENSIONS ON)
set_directory_properties(PROPERTIES COMPILE_OPTIONS -w COMPILE_DEFINITIONS "")
set(generated ${CMAKE_CURRENT_BINARY_DIR}/include)

# dependency(NAME HEADERS PATTERNS...) takes its paths from PLEAT_SOURCES/NAME.
function(dependency name headers)
    list(TRANSFORM ARGN PREPEND ${PLEAT_SOURCES}/${name}/ OUTPUT_VARIABLE patterns)
    file(GLOB sources ${patterns})
    add_library(pleat_${name} STATIC EXCLUDE_FROM_ALL ${sources})
    target_include_directories(pleat_${name}
        SYSTEM PUBLIC ${PLEAT_SOURCES}/${name}/${headers} ${generated})
endfunction()

dependency(jansson src src/*.c)
set(json_inline inline)
foreach(feature long_long localeconv atomic_builtins sync_builtins)
    set(json_have_${feature} 1)
endforeach()
configure_file(${PLEAT_SOURCES}/jansson/src/jansson_config.h.in ${generated}/jansson_config.h)
file(CONFIGURE OUTPUT ${generated}/jansson_private_config.h CONTENT "#define HAVE_STDINT_H 1\n")
target_compile_definitions(pleat_jansson PRIVATE HAVE_CONFIG_H)
if(WIN32)
    target_compile_definitions(pleat_jansson PRIVATE USE_WINDOWS_CRYPTOAPI)
else()
    target_compile_definitions(pleat_jansson PRIVATE USE_URANDOM HAVE_ATOMIC_BUILTINS
        HAVE_FCNTL_H HAVE_SCHED_H HAVE_UNISTD_H HAVE_OPEN HAVE_READ HAVE_CLOSE HAVE_SCHED_YIELD)
endif()

dependency(msgpack include src/*.c)
set(MSGPACK_ENDIAN_BIG_BYTE 0)
set(MSGPACK_ENDIAN_LITTLE_BYTE 1)
foreach(header sysdep.h pack_template.h)
    configure_file(${PLEAT_SOURCES}/msgpack/cmake/${header}.in ${generated}/msgpack/${header} @ONLY)
endforeach()
target_include_directories(pleat_msgpack SYSTEM PUBLIC ${generated}/msgpack)
if(WIN32)
    target_link_libraries(pleat_msgpack PUBLIC ws2_32) # it swaps bytes with ntohl
endif()

dependency(xxhash . xxhash.c)

dependency(zstd lib lib/common/*.c lib/compress/*.c lib/decompress/*.c)
target_compile_definitions(pleat_zstd
    PRIVATE ZSTD_DISABLE_ASM ZSTD_TRACE=0 ZSTDLIB_VISIBLE= ZSTDERRORLIB_VISIBLE=)

dependency(zlib . adler32.c compress.c crc32.c deflate.c trees.c zutil.c)
# Else it takes macOS for Mac OS 9, and defines fdopen away.
target_compile_definitions(pleat_zlib PRIVATE fdopen=fdopen)

add_library(pleat_opencl INTERFACE)
target_include_directories(pleat_opencl SYSTEM INTERFACE ${PLEAT_SOURCES}/opencl)

dependency(cmocka include src/cmocka.c)
target_compile_definitions(pleat_cmocka PRIVATE HAVE_INTTYPES_H HAVE_SIGNAL_H HAVE_STRINGS_H
    HAVE_SNPRINTF HAVE_VSNPRINTF HAVE_GCC_THREAD_LOCAL_STORAGE)
