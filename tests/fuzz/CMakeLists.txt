# Each file in targets/ is a libFuzzer target. With PLEAT_FUZZ it fuzzes; without, it is a test
# that runs the target on its seeds and findings. docs/faults.md says how to use them.
add_library(fuzz_harness STATIC harness.c)
target_link_libraries(fuzz_harness PUBLIC pleat_modifier test_support)

# A target's seeds are its folder in seeds/, and those of the project's files that suit it.
file(GLOB obj_seeds ../cli/*.obj ../debugtool/fixtures/*.obj)
file(GLOB gmsh_seeds ../mesh/io/fixtures/*.msh)
set(fill_seeds ${PROJECT_SOURCE_DIR}/examples/meshes/cube.obj)
file(GLOB pattern_seeds ${PROJECT_SOURCE_DIR}/examples/patterns/*.json)
file(GLOB scene_seeds ../scene/fixtures/scene_*/scene.json)
file(GLOB snapshot_seeds ../debugtool/fixtures/*.msgpack)

set(seeds ${CMAKE_CURRENT_BINARY_DIR}/seeds)
file(MAKE_DIRECTORY ${seeds}/cache)
file(GLOB runs CONFIGURE_DEPENDS ../scene/fixtures/cache_*)
foreach(run ${runs})
    get_filename_component(name ${run} NAME)
    execute_process(COMMAND ${CMAKE_COMMAND} -E cat scene.pleat state_0000.pleat state_0001.pleat
                    WORKING_DIRECTORY ${run} OUTPUT_FILE ${seeds}/cache/${name})
endforeach()

add_custom_target(fuzzers)
file(GLOB targets CONFIGURE_DEPENDS targets/*.c)
foreach(target ${targets})
    get_filename_component(name ${target} NAME_WE)
    file(GLOB own_seeds CONFIGURE_DEPENDS seeds/${name}/*)
    file(COPY ${own_seeds} ${${name}_seeds} DESTINATION ${seeds}/${name})
    add_executable(fuzz_${name} ${target})
    target_link_libraries(fuzz_${name} PRIVATE fuzz_harness)
    add_dependencies(fuzzers fuzz_${name})
    if(PLEAT_FUZZ)
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    else()
        target_sources(fuzz_${name} PRIVATE replay.c)
        add_test(NAME fuzz_${name} COMMAND fuzz_${name} ${seeds}/${name}
                 ${CMAKE_CURRENT_SOURCE_DIR}/findings/${name})
        set_tests_properties(fuzz_${name} PROPERTIES LABELS c)
        add_dependencies(c_tests fuzz_${name})
    endif()
endforeach()
