set(PLEAT_TEST_CACHE ${PROJECT_BINARY_DIR}/cache CACHE PATH "Where tests keep compiled kernels")

# pleat_tests(USES...) makes a test program of each test_*.c in the current folder and below it.
# The folder's other C files are helpers, which all of its tests link as test_FOLDER_helpers.
function(pleat_tests)
    get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
    pleat_glob(programs test_*.c)
    pleat_glob(helpers *.c)
    list(REMOVE_ITEM helpers ${programs})
    set(uses ${ARGN} test_support)
    if(helpers)
        add_library(test_${folder}_helpers STATIC ${helpers})
        target_link_libraries(test_${folder}_helpers PUBLIC ${uses})
        set(uses test_${folder}_helpers)
    endif()
    foreach(program ${programs})
        get_filename_component(name ${program} NAME_WE)
        string(REPLACE "test_" "${folder}_" name ${name})
        add_executable(${name} ${program})
        target_link_libraries(${name} PRIVATE ${uses})
        add_test(NAME ${name} COMMAND ${name})
        set_tests_properties(${name} PROPERTIES LABELS c)
        add_dependencies(c_tests ${name})
    endforeach()
endfunction()

# pleat_python_tests(NAME=VALUE...) makes a test of each test_*.py in the current folder and below
# it, with these in its environment, and with PLEAT naming the program.
function(pleat_python_tests)
    get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
    file(GLOB_RECURSE scripts CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} test_*.py)
    foreach(script ${scripts})
        get_filename_component(module ${script} NAME_WE)
        string(REPLACE "test_" "${folder}_" name ${module})
        add_test(NAME ${name} COMMAND /usr/bin/python3 -B -m unittest ${script}
                 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
        set_property(TEST ${name} PROPERTY ENVIRONMENT PLEAT=$<TARGET_FILE:pleat> ${ARGN})
    endforeach()
endfunction()

# pleat_slow_tests(TESTS...) starts these first, so that none is left running alone at the end.
function(pleat_slow_tests)
    set_tests_properties(${ARGN} PROPERTIES COST 100)
endfunction()

# pleat_opencl_tests(TESTS...) runs these after gpu_lanes, which leaves the kernels in the cache.
# Compiling them takes longer than any test.
function(pleat_opencl_tests)
    set_tests_properties(${ARGN} PROPERTIES DEPENDS gpu_lanes)
endfunction()

# pleat_oclgrind_test(PROGRAM) runs a test program once more, as PROGRAM_oclgrind, with Oclgrind as
# its only OpenCL driver. Any report of a bad access, data race or misuse of the API fails it.
# Oclgrind is thousands of times slower than a CPU, so the program must be small.
find_library(OCLGRIND_DRIVER oclgrind-rt-icd PATH_SUFFIXES oclgrind)

function(pleat_oclgrind_test program)
    if(NOT OCLGRIND_DRIVER OR PLEAT_SANITIZE)
        return()
    endif()
    set(environment OCL_ICD_VENDORS=${OCLGRIND_DRIVER} PLEAT_TEST_NEEDS_OPENCL=1
        OCLGRIND_DATA_RACES=1 OCLGRIND_UNIFORM_WRITES=1 OCLGRIND_CHECK_API=1 OCLGRIND_MAX_ERRORS=5)
    # Each report ends with the place in a kernel, or names the function of the API.
    set(reports "Kernel: " "Oclgrind - OpenCL runtime error" "OCLGRIND FATAL ERROR")
    add_test(NAME ${program}_oclgrind COMMAND ${program})
    set_tests_properties(${program}_oclgrind PROPERTIES
        ENVIRONMENT "${environment}" FAIL_REGULAR_EXPRESSION "${reports}")
endfunction()

# pleat_locale_tests(TESTS...) gives these the locale de_DE, which has a decimal comma. Few Linux
# machines have one installed, so it is compiled here.
function(pleat_locale_tests)
    if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
        return()
    endif()
    set(locales ${PROJECT_BINARY_DIR}/locales)
    if(NOT EXISTS ${locales}/de_DE/LC_NUMERIC)
        file(MAKE_DIRECTORY ${locales})
        execute_process(COMMAND localedef -i de_DE -f ISO-8859-1 ${locales}/de_DE ERROR_QUIET)
    endif()
    # glibc leaks its copy of LOCPATH.
    set_tests_properties(${ARGN} PROPERTIES
        ENVIRONMENT "LOCPATH=${locales};ASAN_OPTIONS=detect_leaks=0")
endfunction()
