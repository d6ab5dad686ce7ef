# pleat_glob(VARIABLE PATTERN) finds files in the current folder and below it. Of the folders named
# posix and windows, it looks only in this system's.
function(pleat_glob variable pattern)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${pattern})
    if(WIN32)
        list(FILTER files EXCLUDE REGEX "(^|/)posix/")
    else()
        list(FILTER files EXCLUDE REGEX "(^|/)windows/")
    endif()
    set(${variable} ${files} PARENT_SCOPE)
endfunction()

# pleat_layer(NAME USES...) builds the static library pleat_NAME from every C file in the current
# folder and below it. Headers are included by their path from the project's root.
function(pleat_layer name)
    pleat_glob(sources *.c)
    add_library(pleat_${name} STATIC ${sources})
    target_include_directories(pleat_${name} PUBLIC ${PROJECT_SOURCE_DIR})
    target_link_libraries(pleat_${name} PUBLIC ${ARGN})
endfunction()

# pleat_export_api(TARGET) names a shared library, and hides the symbols of any static library that
# is linked in; our own are hidden already. On Windows and macOS, those could clash with nothing.
function(pleat_export_api target)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME pleat)
    if(NOT WIN32 AND NOT APPLE)
        target_link_options(${target}
            PRIVATE LINKER:--version-script,${PROJECT_SOURCE_DIR}/cmake/exports.map)
    endif()
endfunction()
