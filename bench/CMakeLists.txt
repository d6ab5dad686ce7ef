# The target `bench` makes build/bench/NAME of each programs/NAME.c. The default build leaves it out.
add_library(bench_support STATIC EXCLUDE_FROM_ALL
    ${PROJECT_SOURCE_DIR}/tests/gpu/sheet.c
    ${PROJECT_SOURCE_DIR}/tests/gpu/sheet_system.c
    ${PROJECT_SOURCE_DIR}/tests/support/random.c
    rig.c
    sample_system.c
    scalar/solid_scalar.c
    timing.c)
# The scalar form has every instruction of this machine but its vectors.
set_source_files_properties(scalar/solid_scalar.c PROPERTIES
    COMPILE_OPTIONS "-march=native;-ffp-contract=fast;-fno-tree-vectorize;-Wno-unused-parameter")
target_link_libraries(bench_support PUBLIC pleat_scene)

add_custom_target(bench DEPENDS pleat)
add_dependencies(bench pleat_python)
file(GLOB programs CONFIGURE_DEPENDS programs/*.c)
foreach(program ${programs})
    get_filename_component(name ${program} NAME_WE)
    add_executable(bench_${name} EXCLUDE_FROM_ALL ${program})
    set_target_properties(bench_${name} PROPERTIES OUTPUT_NAME ${name})
    target_link_libraries(bench_${name} PRIVATE bench_support)
    add_dependencies(bench bench_${name})
endforeach()

if(TARGET pleat_blender)
    add_dependencies(bench addon)
endif()
add_subdirectory(peers)
