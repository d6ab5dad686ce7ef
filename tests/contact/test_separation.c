#include "simulation/start/untangling.h"
#include "tests/simulation/stage.h"
#include "tests/support/check.h"

static const Vec3 NO_TURN = {0, 0, 0};
static const Vec3 ORIGIN = {0, 0, 0};
static const Vec3 UP = {0, 0, 1};
static const double TENTH = STAGE_THICKNESS / 10;

static void add_sheet(Stage *stage, int cells, Vec3 degrees, Vec3 centre)
{
    stage_add_cloth(stage, stage_moved(stage_sheet(0.2, 0.2, cells, cells), degrees, centre),
                    REST_SHAPE, NULL);
}

/* Leaves the input in `from` and the result in `to`, and returns the number of warnings. */
static int start_stage(Stage *stage, Warning *first)
{
    stage_open(stage, NULL);
    Vec3Array input = {0};
    WarningArray warnings = {0};
    assert_ok(array_copy(&input, &stage->from));
    assert_ok(separate_start(&stage->world, &stage->state));
    assert_ok(warn_of_crossed_start(&stage->world, &stage->state, false, &warnings));
    stage_reload(stage);
    stage_sweep(stage, 1);
    assert_ok(array_copy(&stage->from, &input));
    int count = warnings.count;
    if (first && count > 0) {
        *first = warnings.items[0];
    }
    array_free(&input);
    array_free(&warnings);
    return count;
}

static void check_cleanly_apart(Stage *stage)
{
    assert_int_equal(start_stage(stage, NULL), 0);
    assert_int_equal(stage->state.crossings.count, 0);
    assert_int_equal(stage_crossings(stage, stage->to.items), 0);
    assert_true(stage->contacts.count > 0);
    for (int contact = 0; contact < stage->contacts.count; contact++) {
        assert_below(0.95 * TENTH, stage->contacts.items[contact].distance);
    }
}

TEST(input_that_touches_nothing_is_not_moved)
{
    Stage stage = {0};
    add_sheet(&stage, 5, NO_TURN, vec3(0, 0, 1.1 * TENTH));
    add_sheet(&stage, 7, vec3(0, 0, 20), vec3(0, 0, 2.2 * TENTH));
    stage_add_plane(&stage, ORIGIN, UP);
    check_cleanly_apart(&stage);
    assert_memory_equal(stage.from.items, stage.to.items, (size_t)stage.to.count * sizeof(Vec3));
    stage_free(&stage);
}

TEST(a_sheet_smaller_than_its_thickness_does_not_push_itself)
{
    Stage stage = {0};
    stage_add_cloth(&stage, stage_sheet(0.001, 0.001, 20, 20), REST_SHAPE, NULL);
    stage.model.cloths.items[0].remesh.mode = REMESH_OFF;
    assert_int_equal(start_stage(&stage, NULL), 0);
    assert_int_equal(stage.contacts.count, 0);
    assert_memory_equal(stage.from.items, stage.to.items, (size_t)stage.to.count * sizeof(Vec3));
    stage_free(&stage);
}

TEST(sheets_exactly_on_the_ground_and_each_other_stack_flat_in_order)
{
    Stage stage = {0};
    for (int sheet = 0; sheet < 3; sheet++) {
        add_sheet(&stage, 4, vec3(180 * sheet, 0, 0), ORIGIN);
    }
    stage_add_plane(&stage, ORIGIN, UP);
    check_cleanly_apart(&stage);
    for (int point = 0; point < 75; point++) {
        Vec3 risen = vec3(0, 0, TENTH * (1 + floor(point / 25.0)));
        assert_below(vec3_distance(vec3_sub(stage.to.items[point], stage.from.items[point]), risen),
                     1e-9);
    }
    stage_free(&stage);
}

static Surface rounded_to_floats(Surface surface)
{
    for (int point = 0; point < surface.positions.count; point++) {
        Vec3 *at = &surface.positions.items[point];
        *at = vec3((float)at->x, (float)at->y, (float)at->z);
    }
    return surface;
}

TEST(unlike_sheets_on_a_box_come_apart_at_any_tilt)
{
    for (int tilt = 0; tilt <= 60; tilt += 20) {
        Stage stage = {0};
        for (int sheet = 0; sheet < 3; sheet++) {
            Surface flat = stage_moved(stage_sheet(0.2, 0.15, 3 + 5 * sheet, 9 - 2 * sheet),
                                       vec3(0, 0, 31 * sheet), vec3(0.02 * sheet, 0, 0.075));
            stage_add_cloth(&stage, rounded_to_floats(stage_moved(flat, vec3(tilt, 0, 0), UP)),
                            REST_SHAPE, NULL);
        }
        stage_add_collider(&stage,
                           stage_moved(box_surface(vec3(0.15, 0.15, 0.15)), vec3(tilt, 0, 0), UP));
        check_cleanly_apart(&stage);
        stage_free(&stage);
    }
}

TEST(a_sheet_goes_outside_a_closed_collider_and_above_an_open_one)
{
    for (int closed = 0; closed < 2; closed++) {
        Stage stage = {0};
        add_sheet(&stage, 4, NO_TURN, ORIGIN);
        stage_add_collider(
            &stage, closed ? stage_moved(box_surface(vec3(1, 1, 1)), NO_TURN, vec3(0, 0, 0.5))
                           : stage_moved(stage_sheet(1, 1, 7, 7), vec3(180, 0, 0), ORIGIN));
        check_cleanly_apart(&stage);
        assert_near(stage.to.items[12].z, closed ? -TENTH : TENTH, 1e-9);
        stage_free(&stage);
    }
}

TEST(a_node_pinned_on_the_ground_stays_and_blocks_nothing)
{
    Stage stage = {0};
    int pins[9] = {0, NO_PIN, NO_PIN, NO_PIN, NO_PIN, NO_PIN, NO_PIN, NO_PIN, NO_PIN};
    stage_add_cloth(&stage, stage_sheet(0.2, 0.2, 2, 2), REST_SHAPE, pins);
    stage_add_plane(&stage, ORIGIN, UP);
    stage_add_collider(&stage, stage_sheet(1, 1, 9, 9));
    assert_int_equal(start_stage(&stage, NULL), 0);
    assert_near(stage.to.items[0].z, 0, 0);
    assert_near(stage.to.items[8].z, TENTH, 1e-9);
    assert_near(stage_time_of_impact(&stage), 1, 0);
    stage_free(&stage);
}

static void shift_points(Stage *stage, int first, int end, Vec3 shift)
{
    assert_ok(array_copy(&stage->from, &stage->to));
    for (int point = first; point < end; point++) {
        stage->to.items[point] = vec3_add(stage->to.items[point], shift);
    }
    stage_sweep(stage, 1);
}

TEST(crossed_sheets_warn_slide_apart_and_then_collide)
{
    Stage stage = {0};
    add_sheet(&stage, 6, NO_TURN, UP);
    add_sheet(&stage, 7, vec3(80, 0, 10), UP);
    Warning warning = {0};
    assert_int_equal(start_stage(&stage, &warning), 1);
    assert_string_equal(warning.code, "starts_crossed");
    assert_near(warning.position.z, 1, 0.001);
    assert_near(warning.position.y, warning.position.x * tan(radians(10)), 0.001);
    for (int step = 0; step < 30; step++) {
        shift_points(&stage, 49, 113, vec3(0.0003, 0.0002, 0.004));
        assert_near(stage_time_of_impact(&stage), 1, 0);
        assert_ok(
            detector_follow_crossings(stage.detector, stage.to.items, &stage.state.crossings));
        assert_int_equal(stage.state.crossings.count, stage_crossings(&stage, stage.to.items) > 0);
    }
    assert_int_equal(stage.state.crossings.count, 0);
    shift_points(&stage, 49, 113, vec3(0, 0, -0.05));
    assert_below(stage_time_of_impact(&stage), 1);
    stage_free(&stage);
}

TEST(sheets_that_cross_exactly_along_their_edges_warn)
{
    Stage stage = {0};
    add_sheet(&stage, 8, NO_TURN, ORIGIN);
    add_sheet(&stage, 8, vec3(90, 0, 0), ORIGIN);
    assert_int_equal(start_stage(&stage, NULL), 1);
    assert_near(stage_time_of_impact(&stage), 1, 0);
    stage_free(&stage);
}

TEST(a_crossing_exempts_nothing_far_from_it)
{
    Stage stage = {0};
    add_sheet(&stage, 10, NO_TURN, ORIGIN);
    stage_add_collider(&stage,
                       stage_moved(ball_surface(0.01, 4), NO_TURN, vec3(-0.075, -0.07, 0.003)));
    stage_add_collider(&stage,
                       stage_moved(ball_surface(0.01, 4), NO_TURN, vec3(0.07, 0.07, -0.02)));
    assert_int_equal(start_stage(&stage, NULL), 1);
    shift_points(&stage, 0, 121, vec3(0, 0, -0.001));
    assert_near(stage_time_of_impact(&stage), 1, 0);
    shift_points(&stage, 60, 121, vec3(0, 0, -0.02));
    assert_below(stage_time_of_impact(&stage), 1);
    stage_free(&stage);
}

TEST(a_sheet_partly_in_a_closed_collider_may_come_out_but_not_sink)
{
    Stage stage = {0};
    add_sheet(&stage, 10, vec3(0, 10, 0), vec3(0.1, 0.3, 0.5));
    stage_add_collider(&stage, box_surface(vec3(1, 1, 1)));
    assert_int_equal(start_stage(&stage, NULL), 1);
    shift_points(&stage, 0, 121, vec3(0, 0, -0.004));
    assert_below(stage_time_of_impact(&stage), 1);
    assert_ok(array_copy(&stage.to, &stage.from));
    for (int step = 0; step < 10; step++) {
        shift_points(&stage, 0, 121, vec3(0, 0, 0.002));
        assert_near(stage_time_of_impact(&stage), 1, 0);
        assert_ok(
            detector_follow_crossings(stage.detector, stage.to.items, &stage.state.crossings));
    }
    assert_int_equal(stage.state.crossings.count, 0);
    stage_free(&stage);
}

TEST(nodes_under_a_plane_are_a_crossing_until_they_rise)
{
    Stage stage = {0};
    add_sheet(&stage, 4, vec3(30, 0, 0), vec3(0, 0, 0.04));
    stage_add_plane(&stage, ORIGIN, UP);
    Warning warning = {0};
    assert_int_equal(start_stage(&stage, &warning), 1);
    assert_near(warning.position.z, -0.01, 1e-9);
    shift_points(&stage, 0, 25, vec3(0, 0, 0.02));
    assert_near(stage_time_of_impact(&stage), 1, 0);
    assert_ok(detector_follow_crossings(stage.detector, stage.to.items, &stage.state.crossings));
    assert_int_equal(stage.state.crossings.count, 0);
    stage_free(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(input_that_touches_nothing_is_not_moved),
        cmocka_unit_test(a_sheet_smaller_than_its_thickness_does_not_push_itself),
        cmocka_unit_test(sheets_exactly_on_the_ground_and_each_other_stack_flat_in_order),
        cmocka_unit_test(unlike_sheets_on_a_box_come_apart_at_any_tilt),
        cmocka_unit_test(a_sheet_goes_outside_a_closed_collider_and_above_an_open_one),
        cmocka_unit_test(a_node_pinned_on_the_ground_stays_and_blocks_nothing),
        cmocka_unit_test(crossed_sheets_warn_slide_apart_and_then_collide),
        cmocka_unit_test(sheets_that_cross_exactly_along_their_edges_warn),
        cmocka_unit_test(a_crossing_exempts_nothing_far_from_it),
        cmocka_unit_test(a_sheet_partly_in_a_closed_collider_may_come_out_but_not_sink),
        cmocka_unit_test(nodes_under_a_plane_are_a_crossing_until_they_rise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
