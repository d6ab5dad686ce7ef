pleat_layer(modifier pleat_debugtool)
target_compile_definitions(pleat_modifier
    PRIVATE PLEAT_BUILDING PLEAT_VERSION_TEXT="${PROJECT_VERSION}")

# Hosts get the one public header, and none of its neighbours.
configure_file(pleat.h ${PROJECT_BINARY_DIR}/include/pleat.h COPYONLY)

add_library(pleat_shared SHARED $<TARGET_OBJECTS:pleat_modifier>)
target_link_libraries(pleat_shared PRIVATE pleat_modifier)
target_include_directories(pleat_shared INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
pleat_export_api(pleat_shared)
set_target_properties(pleat_shared PROPERTIES
    EXPORT_NAME pleat
    VERSION ${PROJECT_VERSION}
    SOVERSION 0 # for good, since programs linked with one release run with every later one
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_library(pleat::pleat ALIAS pleat_shared)

add_subdirectory(blender)
add_subdirectory(python)
