pleat_glob(support support/*.c)
add_library(test_support STATIC ${support})
target_link_libraries(test_support PUBLIC pleat_base pleat_cmocka)
target_compile_definitions(test_support PUBLIC PLEAT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# Windows looks for pleat.dll beside a program.
if(WIN32)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()

# Builds the tests that have the label "c", which also run under the sanitizers.
add_custom_target(c_tests)

include(${PROJECT_SOURCE_DIR}/cmake/tests.cmake)

# The folders here mirror the project's.
file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder ${folders})
    get_filename_component(folder ${folder} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
