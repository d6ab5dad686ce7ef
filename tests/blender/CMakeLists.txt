# Each file runs in a Blender of its own, which installs the zip into a fresh profile.
find_program(BLENDER blender)
if(NOT BLENDER OR NOT TARGET pleat_blender OR PLEAT_SANITIZE OR PLEAT_FUZZ OR CMAKE_CROSSCOMPILING)
    return()
endif()

add_custom_target(blender_tests ALL)
add_dependencies(blender_tests addon)

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script ${scripts})
    get_filename_component(module ${script} NAME_WE)
    string(REPLACE "test_" "blender_" name ${module})
    add_test(NAME ${name} COMMAND /usr/bin/python3 -B -m tests.blender.launch ${module}
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES
        ENVIRONMENT "PLEAT=$<TARGET_FILE:pleat>;BLENDER=${BLENDER}")
endforeach()
