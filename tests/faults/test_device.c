/* An OpenCL device that fails one call, or is lost from that call on. */
#include <stdlib.h>
#include <string.h>

#include "tests/faults/failing_driver.h"
#include "tests/faults/runs.h"
#include "tests/gpu/devices.h"
#include "tests/support/random.h"

static const char SCENE[] = "drape.json";
static const DriverFault NO_FAULT = {.number = -1};

/* Of a run without faults. */
static uint64_t clean_hash;
static int clean_counts[DRIVER_CALLS];

static Error options_for(const char *device, const Path *directory)
{
    return json_format("{'device': '%s', 'threads': 1, 'resume': true, 'directory': '%s'}", device,
                       directory->text);
}

static int run_without_faults(void **fixture)
{
    (void)fixture;
    driver_take_over();
    Path directory = scratch_make();
    Pleat *pleat = pleat_create();
    Error options = options_for("opencl", &directory);
    check(pleat, run_scene(pleat, SCENE, options.message));
    pleat_destroy(pleat);
    clean_hash = hash_of_files(&directory);
    for (int call = 0; call < DRIVER_CALLS; call++) {
        clean_counts[call] = driver_count((DriverCall)call);
    }
    scratch_remove(&directory);
    return 0;
}

/* For each kind of call that a run makes, one of them at random; PLEAT_TEST_ROUNDS asks for more.
 */
static void try_faults(DriverCall first, bool is_lost,
                       void (*try_fault)(Pleat *pleat, const Path *directory))
{
    const char *wanted = getenv("PLEAT_TEST_ROUNDS");
    long rounds = wanted ? strtol(wanted, NULL, 10) : 1;
    static Random random = {1};
    for (long round = 0; round < rounds; round++) {
        for (DriverCall call = first; call < DRIVER_CALLS; call++) {
            if (clean_counts[call] == 0) {
                continue;
            }
            Path directory = scratch_make();
            Pleat *pleat = pleat_create();
            driver_plan((DriverFault){call, random_index(&random, clean_counts[call]), is_lost});
            try_fault(pleat, &directory);
            pleat_destroy(pleat);
            scratch_remove(&directory);
        }
    }
}

static void fail_and_resume(Pleat *pleat, const Path *directory)
{
    Error options = options_for("opencl", directory);
    assert_int_equal(run_scene(pleat, SCENE, options.message), PLEAT_DEVICE);
    assert_contains(pleat_error(pleat), "opencl:0: ");
    check(pleat, pleat_finish(pleat));
    driver_plan(NO_FAULT);
    check(pleat, run_scene(pleat, SCENE, options.message));
    assert_int_equal(hash_of_files(directory), clean_hash);
}

TEST(a_lost_device_is_an_error_and_the_run_resumes_to_the_same_bytes)
{
    try_faults(CALL_CREATE_CONTEXT, true, fail_and_resume);
}

static void fail_and_try_again(Pleat *pleat, const Path *directory)
{
    Error options = options_for("opencl", directory);
    assert_int_equal(run_scene(pleat, SCENE, options.message), PLEAT_DEVICE);
    const char *progress = NULL;
    if (pleat_query(pleat, "progress", &progress) == PLEAT_OK) { /* unless the start failed */
        check(pleat, pleat_advance(pleat));
    }
    check(pleat, pleat_finish(pleat));
    check(pleat, run_scene(pleat, SCENE, options.message));
    assert_int_equal(hash_of_files(directory), clean_hash);
}

TEST(after_one_failed_call_the_same_frame_can_be_made_again)
{
    try_faults(CALL_CREATE_BUFFER, false, fail_and_try_again);
}

TEST(auto_leaves_a_gpu_alone)
{
    Path directory = scratch_make();
    Pleat *pleat = pleat_create();
    driver_plan(NO_FAULT);
    check(pleat, run_scene(pleat, SCENE, options_for("auto", &directory).message));
    pleat_destroy(pleat);
    assert_int_equal(driver_count(CALL_CREATE_CONTEXT), 0);
    scratch_remove(&directory);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lost_device_is_an_error_and_the_run_resumes_to_the_same_bytes),
        cmocka_unit_test(after_one_failed_call_the_same_frame_can_be_made_again),
        cmocka_unit_test(auto_leaves_a_gpu_alone),
    };
    return test_has_opencl() ? cmocka_run_group_tests(tests, run_without_faults, NULL) : 0;
}
