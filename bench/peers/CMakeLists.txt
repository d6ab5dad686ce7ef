# Other people's libraries on pleat's work, each built for this very machine, if it is installed.
find_path(CGAL_INCLUDE CGAL/version.h)
find_path(EIGEN_INCLUDE Eigen/Core PATH_SUFFIXES eigen3)
if(NOT CGAL_INCLUDE AND NOT EIGEN_INCLUDE)
    return()
endif()
include(CheckLanguage)
check_language(CXX)
if(NOT CMAKE_CXX_COMPILER)
    return()
endif()
enable_language(CXX)
set_directory_properties(PROPERTIES COMPILE_OPTIONS "-O3;-march=native;-DNDEBUG")

# pleat_peer(NAME INCLUDE LIBRARIES...) makes build/bench/NAME of NAME.cpp.
function(pleat_peer name include)
    add_executable(bench_${name} EXCLUDE_FROM_ALL ${name}.cpp)
    set_target_properties(bench_${name} PROPERTIES
        OUTPUT_NAME ${name} CXX_STANDARD 17 RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
    target_include_directories(bench_${name} SYSTEM PRIVATE ${include})
    target_link_libraries(bench_${name} PRIVATE ${ARGN})
    add_dependencies(bench bench_${name})
endfunction()

if(CGAL_INCLUDE)
    pleat_peer(cgal_remesh ${CGAL_INCLUDE} gmp mpfr)
endif()

find_package(OpenMP COMPONENTS CXX)
if(EIGEN_INCLUDE AND OpenMP_CXX_FOUND)
    pleat_peer(eigen_solve ${EIGEN_INCLUDE} OpenMP::OpenMP_CXX)
endif()
