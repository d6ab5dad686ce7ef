# What a wheel has beside the Python files. pyproject.toml installs this component, and a plain
# install leaves it out.
set(in_wheel COMPONENT python EXCLUDE_FROM_ALL)
set(CMAKE_INSTALL_MESSAGE NEVER)
set(stage ${PROJECT_BINARY_DIR}/python)

# This target builds all that, and lays the package out in build/python, for PYTHONPATH.
add_custom_target(pleat_python
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${stage}
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/pleat_cloth
            ${stage}/pleat_cloth
    COMMAND ${CMAKE_COMMAND} -DCOMPONENT=python -DCMAKE_INSTALL_PREFIX=${stage}
            -P ${CMAKE_CURRENT_BINARY_DIR}/cmake_install.cmake
    VERBATIM)

# Where the add-on can be built, the package takes its library, which needs only the C runtime, and
# its notices. The program is then linked in the same way.
if(TARGET pleat_blender)
    set(library pleat_blender)
    set(program pleat_standalone)
    add_executable(${program} EXCLUDE_FROM_ALL
        $<TARGET_OBJECTS:pleat> $<TARGET_OBJECTS:pleat_modifier>)
    get_target_property(linked pleat_blender LINK_LIBRARIES)
    target_link_libraries(${program} PRIVATE ${linked})
    set_target_properties(${program} PROPERTIES OUTPUT_NAME pleat LINKER_LANGUAGE C)
    add_dependencies(${program} pleat pleat_blender)
    add_dependencies(pleat_python addon)
    install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/../blender/stage/pleat/licenses
            DESTINATION pleat_cloth ${in_wheel})
else()
    set(library pleat_shared)
    set(program pleat)
endif()
add_dependencies(pleat_python ${library} ${program})

install(PROGRAMS $<TARGET_FILE:${library}> DESTINATION pleat_cloth ${in_wheel}
        RENAME ${CMAKE_SHARED_LIBRARY_PREFIX}pleat${CMAKE_SHARED_LIBRARY_SUFFIX})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples DESTINATION pleat_cloth ${in_wheel}
        FILES_MATCHING REGEX "\\.(json|obj|glb)$" PATTERN drape_patterns.py
        PATTERN walker EXCLUDE PATTERN __pycache__ EXCLUDE)
if(SKBUILD_SCRIPTS_DIR)
    install(PROGRAMS $<TARGET_FILE:${program}> DESTINATION ${SKBUILD_SCRIPTS_DIR} ${in_wheel})
endif()
