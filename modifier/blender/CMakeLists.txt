# The add-on's library needs only the C runtime. All else is linked in and hidden, so it cannot
# clash with the copies that Blender has loaded.
set(layers debugtool scene simulation solid cloth model contact gpu remesh mesh spatial arena base)
list(TRANSFORM layers PREPEND pleat_)
set(layer_files ${layers})
list(TRANSFORM layer_files REPLACE ".+" "$<TARGET_FILE:\\0>")

set(stage ${CMAKE_CURRENT_BINARY_DIR}/stage)
set(archives)
set(notices)
set(missing)

# bundle(PACKAGE NAMES...) finds a static library, and the notice that its Debian package has.
macro(bundle package)
    set(names ${ARGN})
    list(TRANSFORM names REPLACE ".+" "lib\\0.a")
    find_library(PLEAT_ARCHIVE_${package} NAMES ${names})
    find_file(PLEAT_NOTICE_${package} copyright PATHS /usr/share/doc/${package} NO_DEFAULT_PATH)
    list(APPEND archives ${PLEAT_ARCHIVE_${package}})
    list(APPEND notices COMMAND ${CMAKE_COMMAND} -E copy ${PLEAT_NOTICE_${package}}
         ${stage}/pleat/licenses/${ARGV1}.txt)
    if(NOT PLEAT_ARCHIVE_${package} OR NOT PLEAT_NOTICE_${package})
        list(APPEND missing PLEAT_ARCHIVE_${package} PLEAT_NOTICE_${package})
    endif()
endmacro()

bundle(libjansson-dev jansson)
bundle(libmsgpack-dev msgpack-c msgpackc)
bundle(libxxhash-dev xxhash)
bundle(libzstd-dev zstd)
bundle(zlib1g-dev zlib z)

if(missing)
    add_custom_target(addon
        COMMAND ${CMAKE_COMMAND} -E echo
                "The add-on needs static libraries and their licence files. Set:" ${missing}
        COMMAND ${CMAKE_COMMAND} -E false
        VERBATIM)
    return()
endif()

# Debian's static jansson refers to `stdin` in a way that only a program can link. Only json_loadf
# does, which pleat never calls, so it gets a stand-in.
file(CONFIGURE OUTPUT no_stdin.c CONTENT "void *__wrap_stdin;\n")

add_library(pleat_blender MODULE EXCLUDE_FROM_ALL
    ${CMAKE_CURRENT_BINARY_DIR}/no_stdin.c $<TARGET_OBJECTS:pleat_modifier>)
add_dependencies(pleat_blender ${layers})
target_link_libraries(pleat_blender
    PRIVATE ${layer_files} ${archives} Threads::Threads m ${CMAKE_DL_LIBS})
target_link_options(pleat_blender
    PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined LINKER:--wrap=stdin -s)
set_target_properties(pleat_blender PROPERTIES OUTPUT_NAME pleat)

set(platform linux-x64)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    set(platform linux-arm64)
endif()
configure_file(blender_manifest.toml.in blender_manifest.toml @ONLY)

file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} pleat/*.py)
set(extras $<TARGET_FILE:pleat_blender> ${CMAKE_CURRENT_BINARY_DIR}/blender_manifest.toml
    ${PROJECT_SOURCE_DIR}/LICENSE ${PROJECT_SOURCE_DIR}/modifier/python/pleat_cloth/library.py)
set(zip ${PROJECT_BINARY_DIR}/pleat-blender.zip)
add_custom_command(OUTPUT ${zip}
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${stage}
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/pleat ${stage}/pleat
    COMMAND ${CMAKE_COMMAND} -E copy ${extras} ${stage}/pleat
    ${notices}
    COMMAND ${CMAKE_COMMAND} -E chdir ${stage} ${CMAKE_COMMAND} -E tar cf ${zip} --format=zip pleat
    DEPENDS pleat_blender ${modules} ${extras}
    VERBATIM)
add_custom_target(addon DEPENDS ${zip})
