pleat_layer(debugtool pleat_scene pleat_zlib)

# The viewer's sources go into the program as they are, so building needs no Node.
set(viewer ${CMAKE_CURRENT_SOURCE_DIR}/viewer)
file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${viewer}
    viewer/*.html viewer/*.css viewer/*.js)
list(TRANSFORM names PREPEND ${viewer}/ OUTPUT_VARIABLE files)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/viewer_sources.c)
add_custom_command(OUTPUT ${embedded}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${viewer} "-DNAMES=${names}" -DOUTPUT=${embedded}
            -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_viewer.cmake
    DEPENDS ${files} embed_viewer.cmake
    COMMENT "Embedding the viewer"
    VERBATIM)
target_sources(pleat_debugtool PRIVATE ${embedded})
