#include <stdlib.h>
#include <string.h>

#include "tests/modifier/hosting.h"

#define CPU "{\"device\": \"cpu\", \"threads\": 1}"

/* A quad and a triangle with a UV seam between them, after a position that nothing uses. */
static const double POSITIONS[] = {9, 9, 9, 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 2, 0.5, 0};
static const int32_t SIZES[] = {4, 3};
static const int32_t CORNERS[] = {1, 2, 3, 4, 2, 5, 3};
static const double UVS[] = {0, 0, 1, 0, 1, 1, 0, 1, 5, 0, 6, 0.5, 5, 1};
static const int32_t CORNER_UVS[] = {0, 1, 2, 3, 4, 5, 6};

static Pleat *make_house(void)
{
    Pleat *pleat = pleat_create();
    const char *cloth = "cloths.0";
    check(pleat, pleat_set(pleat, "", "{\"cloths\": [{\"remesh\": {\"min_edge\": 0.1}}]}"));
    check(pleat,
          pleat_set_doubles(pleat, cloth, PLEAT_POSITIONS, POSITIONS, ARRAY_LENGTH(POSITIONS)));
    check(pleat, pleat_set_doubles(pleat, cloth, PLEAT_UVS, UVS, ARRAY_LENGTH(UVS)));
    check(pleat, pleat_set_ints(pleat, cloth, PLEAT_POLYGON_SIZES, SIZES, 2));
    check(pleat, pleat_set_ints(pleat, cloth, PLEAT_CORNER_NODES, CORNERS, 7));
    check(pleat, pleat_set_ints(pleat, cloth, PLEAT_CORNER_UVS, CORNER_UVS, 7));
    return pleat;
}

static const double *get_doubles(Pleat *pleat, PleatDoubles array, size_t *count)
{
    const double *values = NULL;
    check(pleat, pleat_get_doubles(pleat, "cloths.0", array, &values, count));
    return values;
}

static const int32_t *get_ints(Pleat *pleat, PleatInts array, size_t *count)
{
    const int32_t *values = NULL;
    check(pleat, pleat_get_ints(pleat, "cloths.0", array, &values, count));
    return values;
}

static void assert_same_positions(Pleat *a, Pleat *b)
{
    size_t a_count = 0;
    size_t b_count = 0;
    const double *a_values = get_doubles(a, PLEAT_POSITIONS, &a_count);
    const double *b_values = get_doubles(b, PLEAT_POSITIONS, &b_count);
    assert_int_equal(a_count, b_count);
    assert_memory_equal(a_values, b_values, a_count * sizeof(double));
}

TEST(a_hosts_mesh_falls_as_gravity_says)
{
    Pleat *pleat = make_house();
    check(pleat, pleat_set(pleat, "air_density", "0"));
    check(pleat, pleat_start(pleat, CPU));
    json_t *warnings = query(pleat, "warnings");
    assert_int_equal(json_array_size(warnings), 1);
    for (int frame = 0; frame < 24; frame++) {
        check(pleat, pleat_advance(pleat));
    }
    size_t count = 0;
    const double *positions = get_doubles(pleat, PLEAT_POSITIONS, &count);
    const double *velocities = get_doubles(pleat, PLEAT_VELOCITIES, &count);
    assert_true(count >= 15);
    for (size_t z = 2; z < count; z += 3) {
        assert_near(positions[z], -9.81 / 2, 0.1);
        assert_near(velocities[z], -9.81, 0.1);
    }
    json_t *report = query(pleat, "report");
    assert_int_equal(json_array_size(json_object_get(report, "frames")), 24);
    json_decref(report);
    json_decref(warnings);
    pleat_destroy(pleat);
}

TEST(source_corners_carry_the_inputs_positions_and_uvs_to_the_new_mesh)
{
    Pleat *pleat = make_house();
    check(pleat, pleat_set(pleat, "cloths.0.transform.scale", "[-1, 1, 1]"));
    check(pleat, pleat_set(pleat, "cloths.0.remesh.mode", "static"));
    check(pleat, pleat_start(pleat, CPU));
    size_t count = 0;
    const double *positions = get_doubles(pleat, PLEAT_POSITIONS, &count);
    const double *uvs = get_doubles(pleat, PLEAT_UVS, &count);
    const double *weights = get_doubles(pleat, PLEAT_SOURCE_WEIGHTS, &count);
    const int32_t *sources = get_ints(pleat, PLEAT_SOURCE_CORNERS, &count);
    const int32_t *corner_uvs = get_ints(pleat, PLEAT_CORNER_UVS, &count);
    const int32_t *nodes = get_ints(pleat, PLEAT_CORNER_NODES, &count);
    assert_true(count > 900);
    for (size_t corner = 0; corner < count; corner++) {
        for (int axis = 0; axis < 2; axis++) {
            double position = 0;
            double uv = 0;
            for (size_t part = 3 * corner; part < 3 * corner + 3; part++) {
                position += weights[part] * POSITIONS[3 * CORNERS[sources[part]] + axis];
                uv += weights[part] * UVS[2 * CORNER_UVS[sources[part]] + axis];
            }
            assert_near(positions[3 * nodes[corner] + axis], axis ? position : -position, 1e-12);
            assert_near(uvs[2 * corner_uvs[corner] + axis], uv, 1e-12);
        }
    }
    pleat_destroy(pleat);
}

typedef struct Watch {
    double frames_done;
    int polls;
} Watch;

static void on_progress(void *context, double frames_done)
{
    ((Watch *)context)->frames_done = frames_done;
}

static int cancel_second_poll(void *context)
{
    return ++((Watch *)context)->polls == 2;
}

TEST(a_frame_that_is_cancelled_and_made_again_is_the_same)
{
    Pleat *pleats[2] = {make_house(), make_house()};
    for (int which = 0; which < 2; which++) {
        check(pleats[which], pleat_set(pleats[which], "cloths.0.pins", "[{\"nodes\": [1, 2]}]"));
        check(pleats[which], pleat_start(pleats[which], CPU));
    }
    Watch watch;
    pleat_set_callbacks(pleats[1], on_progress, cancel_second_poll, &watch);
    for (int frame = 1; frame <= 6; frame++) {
        watch = (Watch){frame - 1, 0};
        assert_int_equal(pleat_advance(pleats[1]), PLEAT_CANCELLED);
        assert_same_positions(pleats[0], pleats[1]);
        check(pleats[0], pleat_advance(pleats[0]));
        check(pleats[1], pleat_advance(pleats[1]));
        assert_near(watch.frames_done, frame, 0);
        assert_same_positions(pleats[0], pleats[1]);
    }
    pleat_destroy(pleats[0]);
    pleat_destroy(pleats[1]);
}

TEST(an_interrupt_holds_until_it_is_taken_back)
{
    Pleat *pleats[2] = {make_house(), make_house()};
    check(pleats[0], pleat_start(pleats[0], CPU));
    check(pleats[1], pleat_start(pleats[1], CPU));
    pleat_interrupt(pleats[1], 1);
    assert_int_equal(pleat_advance(pleats[1]), PLEAT_CANCELLED);
    pleat_set_callbacks(pleats[1], NULL, NULL, NULL);
    assert_int_equal(pleat_advance(pleats[1]), PLEAT_CANCELLED);
    pleat_interrupt(pleats[1], 0);
    check(pleats[0], pleat_advance(pleats[0]));
    check(pleats[1], pleat_advance(pleats[1]));
    assert_same_positions(pleats[0], pleats[1]);
    pleat_destroy(pleats[0]);
    pleat_destroy(pleats[1]);
}

TEST(a_directory_has_one_writer_and_is_enough_to_go_on)
{
    Path scratch = scratch_make();
    json_t *object =
        json_pack("{ss ss sb}", "device", "cpu", "directory", scratch.text, "resume", 1);
    char *options = json_dumps(object, 0);
    Pleat *first = make_house();
    Pleat *straight = make_house();
    Pleat *second = pleat_create();
    check(first, pleat_start(first, options));
    check(first, pleat_advance(first));
    check(second, pleat_load(second, scratch.text));
    assert_int_equal(pleat_start(second, options), PLEAT_IO);
    assert_contains(pleat_error(second), "is locked");
    pleat_destroy(first);

    check(second, pleat_start(second, options));
    check(second, pleat_advance(second));
    check(straight, pleat_start(straight, CPU));
    check(straight, pleat_advance(straight));
    check(straight, pleat_advance(straight));
    assert_same_positions(second, straight);
    pleat_destroy(second);
    pleat_destroy(straight);
    free(options);
    json_decref(object);
    scratch_remove(&scratch);
}

TEST(bad_arrays_are_refused_by_name)
{
    Pleat *pleat = make_house();
    const char *cloth = "cloths.0";
    check_refused(pleat, pleat_set_doubles(pleat, cloth, PLEAT_POSITIONS, POSITIONS, 4),
                  "groups of 3");
    check_refused(pleat, pleat_set_doubles(pleat, cloth, PLEAT_VELOCITIES, POSITIONS, 3),
                  "does not go in");
    check(pleat, pleat_set_ints(pleat, cloth, PLEAT_CORNER_NODES, CORNERS, 6));
    check_refused(pleat, pleat_start(pleat, CPU), "cloths.0: the polygons have 7 corners");
    check(pleat, pleat_set_ints(pleat, cloth, PLEAT_CORNER_NODES, CORNERS, 7));
    check(pleat, pleat_set_doubles(pleat, cloth, PLEAT_POSITIONS, POSITIONS, 15));
    check_refused(pleat, pleat_start(pleat, CPU), "corner 5 uses node 5, but the mesh has 5");
    check(pleat, pleat_set_doubles(pleat, cloth, PLEAT_POSITIONS, (double[]){0, NAN, 0}, 3));
    check_refused(pleat, pleat_start(pleat, CPU), "position 0 is not finite");
    check(pleat, pleat_set_doubles(pleat, cloth, PLEAT_POSITIONS, POSITIONS, 18));
    check(pleat, pleat_start(pleat, CPU));
    check(pleat, pleat_finish(pleat));
    check(pleat, pleat_set_doubles(pleat, "cloth.0", PLEAT_POSITIONS, POSITIONS, 18));
    check_refused(pleat, pleat_start(pleat, CPU), "cloth.0: has arrays, but is not in the scene");
    pleat_destroy(pleat);
}

TEST(calls_out_of_turn_are_errors)
{
    Pleat *pleat = make_house();
    const char *text = NULL;
    const double *values = NULL;
    size_t count = 0;
    check_refused(pleat, pleat_advance(pleat), "no run has been started");
    check_refused(pleat, pleat_query(pleat, "report", &text), "no run has been started");
    check_refused(pleat, pleat_set(pleat, "fps", NULL), "NULL");
    check_refused(pleat, pleat_start(pleat, "{\"thread\": 1}"), "did you mean \"threads\"?");
    check_refused(pleat, pleat_start(pleat, "{\"obj\": true}"), "needs \"directory\"");
    check_refused(pleat, pleat_tool(pleat, "iron", NULL, NULL), "\"iron\" is not");
    check(pleat, pleat_set(pleat, "frames", "0"));
    check(pleat, pleat_start(pleat, CPU));
    check_refused(pleat, pleat_advance(pleat), "the scene ends at frame 0");
    check_refused(pleat, pleat_set(pleat, "fps", "1"), "finish the run first");
    check_refused(pleat, pleat_get_doubles(pleat, "cloths.1", PLEAT_POSITIONS, &values, &count),
                  "cloths.1: is not one of");
    pleat_destroy(pleat);
    pleat_destroy(NULL);
}

TEST(limits_and_a_directory_are_known_before_a_run)
{
    Pleat *pleat = pleat_create();
    check(pleat, pleat_load(pleat, PLEAT_SOURCE_DIR "/examples/hang.json"));
    json_t *source = query(pleat, "source");
    assert_string_equal(json_string_value(json_object_get(source, "directory")), "hang");
    json_t *limits = query(pleat, "limits");
    int threads = (int)json_integer_value(json_object_get(limits, "threads"));
    check_refused(pleat, pleat_start(pleat, json_format("{'threads': %d}", threads + 1).message),
                  "threads");
    json_decref(source);
    json_decref(limits);
    pleat_destroy(pleat);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(limits_and_a_directory_are_known_before_a_run),
        cmocka_unit_test(a_hosts_mesh_falls_as_gravity_says),
        cmocka_unit_test(source_corners_carry_the_inputs_positions_and_uvs_to_the_new_mesh),
        cmocka_unit_test(a_frame_that_is_cancelled_and_made_again_is_the_same),
        cmocka_unit_test(an_interrupt_holds_until_it_is_taken_back),
        cmocka_unit_test(a_directory_has_one_writer_and_is_enough_to_go_on),
        cmocka_unit_test(bad_arrays_are_refused_by_name),
        cmocka_unit_test(calls_out_of_turn_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
