# The library is linked in, so that the program can be copied anywhere.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(pleat ${sources})
target_link_libraries(pleat PRIVATE pleat_modifier pleat_jansson)
set_target_properties(pleat PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
