# Each is a .h in kernels/, which declares kernels, and a .cl, which defines them.
set(kernel_files
    nodes/nodes
    cloth/cloth
    solid/solid
    rod/rod
    lanes/probe
    solver/assembly
    solver/product
    solver/coarse
    solver/iteration
    grid
)

foreach(path ${kernel_files})
    get_filename_component(name ${path} NAME)
    string(APPEND headers "#include \"gpu/kernels/${path}.h\"\n")
    string(APPEND bodies "#include \"gpu/kernels/${path}.cl\"\n")
    string(APPEND lists " ${name}_KERNELS(X)")
endforeach()
set(generated ${PROJECT_BINARY_DIR}/generated)
file(CONFIGURE OUTPUT ${generated}/gpu/kernel_list.h
     CONTENT "#pragma once\n${headers}#define ALL_KERNELS(X)${lists}\n")
file(CONFIGURE OUTPUT ${generated}/gpu/kernel_bodies.h CONTENT "${bodies}")

file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS kernels/*)
set(embed ${PROJECT_SOURCE_DIR}/cmake/embed_kernels.cmake)
add_custom_command(
    OUTPUT ${generated}/opencl_source.c
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DGENERATED=${generated}
            -DOUTPUT=${generated}/opencl_source.c -P ${embed}
    DEPENDS ${embed} ${kernel_sources} opencl/program.cl ${generated}/gpu/kernel_list.h
    VERBATIM)

pleat_layer(gpu pleat_spatial pleat_xxhash pleat_opencl)
target_sources(pleat_gpu PRIVATE ${generated}/opencl_source.c)
target_include_directories(pleat_gpu PUBLIC ${generated})
pleat_vector_sources(cpu)
