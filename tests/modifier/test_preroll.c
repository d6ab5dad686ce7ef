/* What is simulated before frame 0. */
#include <string.h>

#include "base/math/mat3.h"
#include "base/os/file.h"
#include "tests/modifier/hosting.h"

#define COARSE "'remesh': {'mode': 'off'}"
#define EXAMPLE(name) "'mesh': '" PLEAT_SOURCE_DIR "/examples/meshes/" name ".obj'"

static double everywhere(Vec3 position)
{
    (void)position;
    return 1;
}

static double softly(Vec3 position)
{
    (void)position;
    return 0.9;
}

static double along_one_side(Vec3 position)
{
    return position.y == 0;
}

/* The sheet at `count` even steps of a turn about the x axis and a rise. */
static void give_poses(Pleat *pleat, const char *object, const Sheet *sheet, int count,
                       double degrees, double rise)
{
    Vec3Array poses = {0};
    for (int pose = 1; pose <= count; pose++) {
        Mat3 turn = mat3_from_euler_degrees(vec3(degrees * pose / count, 0, 0));
        for (int node = 0; node < sheet->positions.count; node++) {
            Vec3 turned = mat3_apply(turn, sheet->positions.items[node]);
            assert_ok(array_push(&poses, vec3_add(turned, vec3(0, 0, rise * pose / count))));
        }
    }
    check(pleat, pleat_set_doubles(pleat, object, PLEAT_PREROLL_POSITIONS,
                                   (const void *)poses.items, 3 * (size_t)poses.count));
    array_free(&poses);
}

static Vec3 mean_of(Pleat *pleat, const char *object, PleatDoubles array)
{
    const double *values = NULL;
    size_t count = 0;
    check(pleat, pleat_get_doubles(pleat, object, array, &values, &count));
    Vec3 sum = {0};
    for (size_t at = 0; at < count; at += 3) {
        sum = vec3_add(sum, vec3(values[at], values[at + 1], values[at + 2]));
    }
    return vec3_scale(sum, 3 / (double)count);
}

static Pleat *start_scene(const char *settings)
{
    Pleat *pleat = pleat_create();
    check(pleat, pleat_set(pleat, "", json_format("%s", settings).message));
    check(pleat, start_in(pleat, NULL, NULL));
    return pleat;
}

TEST(things_fall_through_the_preroll_and_gain_their_velocity_at_frame_0)
{
    Pleat *pleat = start_scene(
        "{'preroll': 0.5, 'air_density': 0,"
        " 'cloths': [{" EXAMPLE("square") ", " COARSE ", 'velocity': [2, 0, 0]}],"
                                          " 'solids': [{" EXAMPLE(
                                              "cube") ", 'edge': 0.5, 'velocity': [2, 0, 0],"
                                                      " 'transform': {'translate': [0, 5, 0]}}]}");
    const char *const objects[] = {CLOTH, "solids.0"};
    for (int index = 0; index < ARRAY_LENGTH(objects); index++) {
        Vec3 place = mean_of(pleat, objects[index], PLEAT_INPUT_POSITIONS);
        Vec3 velocity = mean_of(pleat, objects[index], PLEAT_VELOCITIES);
        assert_near(place.x, 0, 1e-3);
        assert_near(place.z, -9.81 * square(0.5) / 2, 0.02);
        assert_near(velocity.x, 2, 1e-3);
        assert_near(velocity.z, -9.81 * 0.5, 0.02);
    }
    json_t *row = query(pleat, "frame");
    assert_int_equal(json_integer_value(json_object_get(row, "frame")), 0);
    assert_above((double)json_integer_value(json_object_get(row, "steps")), 11);
    json_decref(row);
    advance_by(pleat, 6);
    assert_near(mean_of(pleat, CLOTH, PLEAT_POSITIONS).x, 0.5, 1e-3);
    pleat_destroy(pleat);
}

TEST(keys_and_until_count_from_frame_0)
{
    Pleat *pleat = start_scene("{'preroll': 1, 'air_density': 0, 'cloths': [{" EXAMPLE(
        "square") ", " COARSE ", 'pins':"
                  " [{'box': [[-1, -1, -1], [1, 1, 1]], 'until': 0.25,"
                  " 'keys': [{'time': 0}, {'time': 0.125, 'translate': [1, 0, 0]}]}]}]}");
    assert_near(vec3_length(mean_of(pleat, CLOTH, PLEAT_POSITIONS)), 0, 1e-12);
    advance_by(pleat, 6);
    assert_near(vec3_distance(mean_of(pleat, CLOTH, PLEAT_POSITIONS), vec3(1, 0, 0)), 0, 1e-12);
    advance_by(pleat, 6);
    assert_near(mean_of(pleat, CLOTH, PLEAT_POSITIONS).z, -9.81 * square(0.25) / 2, 0.02);
    pleat_destroy(pleat);
}

/* Without weight or a body, nothing tells the two runs apart but their clocks. */
TEST(seams_close_as_if_the_run_had_begun_with_the_preroll)
{
#define PANELS "'gravity': [0, 0, 0], 'cloths': [{" EXAMPLE("two_panels") ", " COARSE "}]}"
    Pleat *late = start_scene("{" PANELS);
    Pleat *early = start_scene("{'preroll': 0.25, " PANELS);
    advance_by(late, 6);
    Vec3Array wanted = get_points(late, PLEAT_POSITIONS);
    Vec3Array found = get_points(early, PLEAT_POSITIONS);
    assert_int_equal(found.count, wanted.count);
    for (int node = 0; node < found.count; node++) {
        assert_below(vec3_distance(found.items[node], wanted.items[node]), 1e-4);
    }
    assert_above(get_indices(early, PLEAT_THREAD_NODES).count, 0);
    advance_by(early, 18);
    assert_int_equal(get_indices(early, PLEAT_THREAD_NODES).count, 0);
    pleat_destroy(late);
    pleat_destroy(early);
}

TEST(its_warnings_are_frame_0s)
{
    Sheet sheet = sheet_make(2);
    Pleat *pleat =
        host_sheet("{'preroll': 1, 'cloths': [{" COARSE ", 'sewing': {'time': 0.1}}]}", &sheet);
    check(pleat, give_weights(pleat, PLEAT_PIN_WEIGHTS, &sheet, everywhere));
    check(pleat, pleat_set_ints(pleat, CLOTH, PLEAT_THREAD_NODES, (int32_t[]){0, 8}, 2));
    check(pleat, start_in(pleat, NULL, NULL));
    json_t *warnings = query(pleat, "warnings");
    assert_int_equal(json_array_size(warnings), 1);
    const json_t *warning = json_array_get(warnings, 0);
    assert_string_equal(json_string_value(json_object_get(warning, "code")), "seam_open");
    assert_int_equal(json_integer_value(json_object_get(warning, "frame")), 0);
    json_decref(warnings);
    pleat_destroy(pleat);
    sheet_free(&sheet);
}

TEST(pins_follow_their_poses_into_frame_0_and_stay_there)
{
    Sheet sheet = sheet_make(2);
    Paint *const paints[] = {everywhere, softly};
    const double tolerances[] = {1e-12, 0.005};
    for (int paint = 0; paint < ARRAY_LENGTH(paints); paint++) {
        Pleat *pleat = host_sheet("{'preroll': 1, 'cloths': [{" COARSE "}]}", &sheet);
        check(pleat, give_weights(pleat, PLEAT_PIN_WEIGHTS, &sheet, paints[paint]));
        give_poses(pleat, CLOTH, &sheet, 12, 90, 0.5);
        check(pleat, start_in(pleat, NULL, NULL));
        for (int round = 0; round < 2; round++) {
            Vec3Array points = get_points(pleat, PLEAT_INPUT_POSITIONS);
            for (int node = 0; node < points.count; node++) {
                Vec3 rest = sheet.positions.items[node];
                assert_below(vec3_distance(points.items[node], vec3(rest.x, 0, rest.y + 0.5)),
                             round == 0 && paint == 1 ? 0.03 : tolerances[paint]);
            }
            advance_by(pleat, 6);
        }
        pleat_destroy(pleat);
    }
    sheet_free(&sheet);
}

/* A sheet that is pinned along one side lies on a wider one, and both rise by `rise`. */
static Pleat *host_lift(const Sheet *sheet, double rise)
{
    Pleat *pleat = host_sheet(
        "{'preroll': 0.75, 'frames': 4, 'cloths': [{'remesh': {'min_edge': 0.2}}], 'colliders':"
        " [{'animated': true, 'transform': {'scale': [2, 2, 1], 'translate': [-0.5, -0.5, "
        "-0.003]}}]}",
        sheet);
    give_sheet(pleat, COLLIDER, sheet);
    check(pleat, give_weights(pleat, PLEAT_PIN_WEIGHTS, sheet, along_one_side));
    give_poses(pleat, CLOTH, sheet, 1, 0, rise);
    give_poses(pleat, COLLIDER, sheet, 3, 0, rise);
    return pleat;
}

TEST(a_collider_carries_cloth_into_frame_0_and_a_host_goes_on_from_there)
{
    Sheet sheet = sheet_make(3);
    Pleat *pleat = host_lift(&sheet, 0.2);
    check(pleat, start_in(pleat, NULL, NULL));
    assert_near(mean_of(pleat, CLOTH, PLEAT_POSITIONS).z, 0.2, 0.003);
    advance_by(pleat, 2);
    assert_near(mean_of(pleat, CLOTH, PLEAT_POSITIONS).z, 0.2, 0.003);
    check(pleat, give_shifted(pleat, COLLIDER, &sheet, vec3(0, 0, -1)));
    advance_by(pleat, 2);
    assert_below(mean_of(pleat, CLOTH, PLEAT_POSITIONS).z, 0.19);
    pleat_destroy(pleat);
    sheet_free(&sheet);
}

/* The sheet of one cell, at a height. */
static void write_square(const Path *scratch, const char *name, double z)
{
    Error text;
    Error error;
    error_write(&text, "v 0 0 %g\nv 1 0 %g\nv 0 1 %g\nv 1 1 %g\nf 1 2 4 3\n", z, z, z, z);
    assert_ok(
        file_write(scratch_path(scratch, name).text, text.message, strlen(text.message), &error));
}

TEST(files_of_poses_and_a_sequence_give_the_frames_that_a_host_does)
{
#define SOFT "{'preroll': 0.5, 'frames': 1, 'cloths': [{" COARSE ", 'pin_weights': [1, 1, 0.5, 0]"
    Path scratch = scratch_make();
    const char *const names[] = {"rest.obj", "half.obj", "0.obj", "1.obj"};
    for (int index = 0; index < ARRAY_LENGTH(names); index++) {
        write_square(&scratch, names[index], 0.25 * index);
    }
    const char *folder = scratch.text;
    Pleat *read = start_scene(
        json_format(
            SOFT ", 'sequence': '%s/%%d.obj', 'preroll_poses': ['%s/rest.obj', '%s/half.obj']}]}",
            folder, folder, folder)
            .message);
    Sheet sheet = sheet_make(1);
    Pleat *given = host_sheet(SOFT ", 'animated': true}]}", &sheet);
    give_poses(given, CLOTH, &sheet, 2, 0, 0.5);
    check(given, start_in(given, NULL, NULL));
    check(given, give_shifted(given, CLOTH, &sheet, vec3(0, 0, 0.75)));
    advance_by(read, 1);
    advance_by(given, 1);
    assert_near(get_points(read, PLEAT_INPUT_POSITIONS).items[0].z, 0.75, 1e-12);
    assert_same_cloth(read, given);
    pleat_destroy(read);
    pleat_destroy(given);
    sheet_free(&sheet);
    scratch_remove(&scratch);
}

static int cancel_at_zero(void *polls_left)
{
    return --*(int *)polls_left == 0;
}

TEST(a_cancelled_preroll_starts_again_and_its_run_resumes_bit_for_bit)
{
    Path scratch = scratch_make();
    Sheet sheet = sheet_make(3);
    Pleat *straight = host_lift(&sheet, 0.2);
    check(straight, start_in(straight, NULL, NULL));
    advance_by(straight, 4);

    Pleat *pleat = host_lift(&sheet, 0.2);
    int polls_left = 10;
    pleat_set_callbacks(pleat, NULL, cancel_at_zero, &polls_left);
    assert_int_equal(start_in(pleat, &scratch, NULL), PLEAT_CANCELLED);
    check(pleat, start_in(pleat, &scratch, NULL));
    check(pleat, pleat_finish(pleat));
    give_poses(pleat, COLLIDER, &sheet, 3, 0, 0.1);
    check_refused(pleat, start_in(pleat, &scratch, "resume"), "other poses in the preroll");
    check(pleat, pleat_load(pleat, scratch.text));
    check(pleat, start_in(pleat, &scratch, "resume"));
    advance_by(pleat, 4);
    assert_same_cloth(pleat, straight);
    pleat_destroy(pleat);
    pleat_destroy(straight);
    sheet_free(&sheet);
    scratch_remove(&scratch);
}

TEST(bad_poses_are_refused)
{
    Sheet sheet = sheet_make(1);
    Pleat *pleat = host_sheet("{'cloths': [{}]}", &sheet);
    give_poses(pleat, CLOTH, &sheet, 2, 0, 1);
    check_refused(pleat, start_in(pleat, NULL, NULL), "cloths.0: has poses for a preroll, but");
    check(pleat, pleat_set(pleat, "preroll", "1e6"));
    check_refused(pleat, start_in(pleat, NULL, NULL),
                  "preroll: at this fps is more than the limit");
    check(pleat, pleat_set(pleat, "preroll", "1"));
    give_poses(pleat, CLOTH, &sheet, 2, 0, NAN);
    check_refused(pleat, start_in(pleat, NULL, NULL),
                  "pose 0 of the preroll: cloths.0: its positions");
    check(pleat, pleat_set_doubles(pleat, CLOTH, PLEAT_PREROLL_POSITIONS, (double[9]){0}, 9));
    check_refused(pleat, start_in(pleat, NULL, NULL), "not whole poses of its 4 nodes");
    pleat_destroy(pleat);
    sheet_free(&sheet);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(things_fall_through_the_preroll_and_gain_their_velocity_at_frame_0),
        cmocka_unit_test(keys_and_until_count_from_frame_0),
        cmocka_unit_test(seams_close_as_if_the_run_had_begun_with_the_preroll),
        cmocka_unit_test(its_warnings_are_frame_0s),
        cmocka_unit_test(pins_follow_their_poses_into_frame_0_and_stay_there),
        cmocka_unit_test(a_collider_carries_cloth_into_frame_0_and_a_host_goes_on_from_there),
        cmocka_unit_test(files_of_poses_and_a_sequence_give_the_frames_that_a_host_does),
        cmocka_unit_test(a_cancelled_preroll_starts_again_and_its_run_resumes_bit_for_bit),
        cmocka_unit_test(bad_poses_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
