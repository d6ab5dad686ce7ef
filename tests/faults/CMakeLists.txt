# What the library does when the machine lets it down. Each test goes through pleat.h, on the
# scenes in scenes/. docs/faults.md says what holds.
add_library(faults_runs STATIC runs.c)
target_link_libraries(faults_runs PUBLIC test_modifier_helpers)

function(fault_test name)
    add_executable(faults_${name} test_${name}.c ${ARGN})
    target_link_libraries(faults_${name} PRIVATE faults_runs)
    add_test(NAME faults_${name} COMMAND faults_${name})
    set_tests_properties(faults_${name} PROPERTIES LABELS c)
    add_dependencies(c_tests faults_${name})
endfunction()

fault_test(threads)
fault_test(locale)
pleat_locale_tests(faults_locale)

# These reach into glibc's allocator, and into the tables of Linux's OpenCL loader.
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
    return()
endif()
fault_test(allocations failing_heap.c)
fault_test(device failing_driver.c)
target_link_libraries(faults_device PRIVATE test_gpu_helpers)
pleat_opencl_tests(faults_device)
pleat_slow_tests(faults_allocations)
