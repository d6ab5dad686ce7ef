/* Which of a file and arrays an object is made from, when a host has given both. */
#include <string.h>

#include "base/os/file.h"
#include "tests/modifier/hosting.h"

#define UNREMESHED "'remesh': {'mode': 'off'}"

static Path write_triangle(const Path *scratch, const char *name, double height)
{
    Path path = scratch_path(scratch, name);
    Error text = json_format("v 0 0 %g\nv 1 0 %g\nv 0 1 %g\nf 1 2 3\n", height, height, height);
    Error error;
    assert_ok(file_write(path.text, text.message, strlen(text.message), &error));
    return path;
}

static int nodes_at_the_start(Pleat *pleat)
{
    check(pleat, start_in(pleat, NULL, NULL));
    int nodes = get_points(pleat, PLEAT_POSITIONS).count;
    check(pleat, pleat_finish(pleat));
    return nodes;
}

TEST(a_file_named_at_any_depth_replaces_earlier_arrays)
{
    static const struct {
        const char *path;
        const char *before;
        const char *after;
    } CASES[] = {
        {"cloths.0.mesh", "", ""},
        {"cloths.0", "{" UNREMESHED ", 'mesh': ", "}"},
        {"cloths", "[{" UNREMESHED ", 'mesh': ", "}]"},
        {"", "{'cloths': [{" UNREMESHED ", 'mesh': ", "}]}"},
    };
    Path scratch = scratch_make();
    Path file = write_triangle(&scratch, "triangle.obj", 0);
    Sheet sheet = sheet_make(2);
    for (int row = 0; row < ARRAY_LENGTH(CASES); row++) {
        Pleat *pleat = host_sheet("{'cloths': [{" UNREMESHED "}]}", &sheet);
        Error value = json_format("%s'%s'%s", CASES[row].before, file.text, CASES[row].after);
        check(pleat, pleat_set(pleat, CASES[row].path, value.message));
        assert_int_equal(nodes_at_the_start(pleat), 3);
        pleat_destroy(pleat);
    }
    sheet_free(&sheet);
    scratch_remove(&scratch);
}

TEST(arrays_outlast_settings_that_name_no_file_for_them)
{
    Sheet sheet = sheet_make(2);
    Pleat *pleat = host_sheet("{'cloths': [{'mesh': 'earlier.obj'}]}", &sheet);
    check(pleat, pleat_set(pleat, "cloths.0.remesh.mode", "off"));
    assert_int_equal(nodes_at_the_start(pleat), 9);
    check(pleat, pleat_set(pleat, "cloths.0.mesh", "null"));
    assert_int_equal(nodes_at_the_start(pleat), 9);
    check(pleat, pleat_set(pleat, "", json_format("{'cloths': [{" UNREMESHED "}]}").message));
    assert_int_equal(nodes_at_the_start(pleat), 9);
    pleat_destroy(pleat);
    sheet_free(&sheet);
}

TEST(weights_outlast_a_file_that_is_named_after_them)
{
    Path scratch = scratch_make();
    Pleat *pleat = pleat_create();
    check(pleat, pleat_set(pleat, "cloths.0.remesh.mode", "off"));
    check(pleat, pleat_set_doubles(pleat, CLOTH, PLEAT_PIN_WEIGHTS, (double[]){1, 1, 1}, 3));
    check(pleat, pleat_set(pleat, "cloths.0.mesh", write_triangle(&scratch, "a.obj", 0).text));
    check(pleat, start_in(pleat, NULL, NULL));
    advance_by(pleat, 1);
    assert_near(get_points(pleat, PLEAT_POSITIONS).items[0].z, 0, 1e-9);
    pleat_destroy(pleat);
    scratch_remove(&scratch);
}

TEST(refused_positions_leave_a_stored_sequence)
{
    Path scratch = scratch_make();
    Path run = scratch_path(&scratch, "run");
    write_triangle(&scratch, "lift_0.obj", 0);
    write_triangle(&scratch, "lift_1.obj", 0.125);
    Error settings = json_format("{'frames': 1, 'cloths': [{" UNREMESHED ", 'sequence': "
                                 "'%s/lift_%%d.obj', 'pin_weights': [1, 1, 1]}]}",
                                 scratch.text);
    Pleat *pleat = pleat_create();
    check(pleat, pleat_set(pleat, "", settings.message));
    check(pleat, start_in(pleat, &run, NULL));
    check(pleat, pleat_finish(pleat));
    check(pleat, pleat_load(pleat, run.text));
    check_refused(pleat, pleat_set_doubles(pleat, CLOTH, PLEAT_POSITIONS, (double[]){0}, 1),
                  "groups of 3");
    check(pleat, start_in(pleat, NULL, NULL));
    advance_by(pleat, 1);
    assert_near(get_points(pleat, PLEAT_POSITIONS).items[0].z, 0.125, 1e-6);
    pleat_destroy(pleat);
    scratch_remove(&scratch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_named_at_any_depth_replaces_earlier_arrays),
        cmocka_unit_test(arrays_outlast_settings_that_name_no_file_for_them),
        cmocka_unit_test(weights_outlast_a_file_that_is_named_after_them),
        cmocka_unit_test(refused_positions_leave_a_stored_sequence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
