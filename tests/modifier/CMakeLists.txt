# These go through the shared library, as a host does.
pleat_tests(pleat_shared pleat_jansson)

add_executable(pleat_embed ${PROJECT_SOURCE_DIR}/examples/embed.c)
target_link_libraries(pleat_embed PRIVATE pleat::pleat)
add_test(NAME modifier_embed_example COMMAND pleat_embed)
set_tests_properties(modifier_embed_example PROPERTIES
    PASS_REGULAR_EXPRESSION "frame 12: [0-9]+ nodes, the lowest at -[01]\\.[0-9]*[1-9]")
