set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_C_FLAGS_RELEASE "-O3 -DNDEBUG")

if(NOT CMAKE_C_COMPILER_ID MATCHES "GNU|Clang" OR CMAKE_C_SIMULATE_ID STREQUAL MSVC)
    message(FATAL_ERROR "pleat needs gcc or clang, and on Windows the clang of MSYS2's CLANG64.")
endif()

if(WIN32)
    if(CMAKE_C_COMPILER_ID STREQUAL GNU)
        message(FATAL_ERROR "On Windows, gcc does not align AVX vectors on the stack, and pleat "
                            "would crash. Use the clang of MSYS2's CLANG64.")
    endif()
    # Else windows.h, which msgpack.h includes too, gives STATUS_NO_MEMORY a value of its own.
    add_compile_definitions(WIN32_NO_STATUS WIN32_LEAN_AND_MEAN)
    set(CMAKE_SHARED_LIBRARY_PREFIX "")
    add_link_options(LINKER:--stack,8388608) # as other systems give a program
endif()

# A project that embeds pleat and names no build type still wants it fast.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    add_compile_options(-O3 -DNDEBUG)
endif()

# Nothing reads errno after a maths call, and without it sqrt is one instruction.
add_compile_options(-Wall -Wextra -Wshadow -fno-math-errno)
# Exact geometric tests need each product rounded; clang would fuse some. Vector code opts back in.
add_compile_options(-ffp-contract=off)

if(PLEAT_WERROR)
    add_compile_options(-Werror)
endif()

if(PLEAT_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()

if(PLEAT_SANITIZE OR PLEAT_FUZZ)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
                        -fno-omit-frame-pointer -g1 -O1 -UNDEBUG)
    add_link_options(-fsanitize=address,undefined)
endif()

# pleat_vector_sources(FOLDER) sets up FOLDER's baseline.c, avx2.c and avx512.c, which compile the
# same code for each instruction set.
function(pleat_vector_sources folder)
    set(wide ${folder}/avx2.c ${folder}/avx512.c)
    set_property(SOURCE ${folder}/baseline.c ${wide}
                 PROPERTY COMPILE_OPTIONS -ffp-contract=fast -Wno-psabi)
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
        set_property(SOURCE ${wide} APPEND PROPERTY COMPILE_OPTIONS -mavx2 -mfma)
        set_property(SOURCE ${folder}/avx512.c
                     APPEND PROPERTY COMPILE_OPTIONS -mavx512f -mavx512dq -mavx512vl)
    endif()
endfunction()
