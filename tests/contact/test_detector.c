/* What touches say, in scenes whose answers are known. */
#include "tests/simulation/stage.h"
#include "tests/support/check.h"

static const Vec3 NO_TURN = {0, 0, 0};
static const Vec3 UP = {0, 0, 1};

static Surface sheet_at(double height, int cells)
{
    return stage_moved(stage_sheet(0.2, 0.2, cells, cells), NO_TURN, vec3(0, 0, height));
}

static Vec3 offset_of(const Contact *contact, const Vec3 *points)
{
    Vec3 sum = {0};
    for (int point = 0; point < 4; point++) {
        sum = vec3_add_scaled(sum, points[contact->points[point]], contact->weights[point]);
    }
    return sum;
}

static void shift_cloth(Stage *stage, Vec3 shift)
{
    for (int point = 0; point < surfaces_collider_start(&stage->detector->surfaces, 0); point++) {
        stage->to.items[point] = vec3_add(stage->from.items[point], shift);
    }
}

TEST(nodes_over_a_plane_stand_for_the_whole_sheet)
{
    Stage stage = {0};
    stage_add_cloth(&stage, sheet_at(0.001, 9), REST_SHAPE, NULL);
    stage_add_plane(&stage, vec3(5, 0, 0), UP);
    stage_open(&stage, NULL);
    stage_sweep(&stage, 1);
    assert_int_equal(stage.contacts.count, 100);
    double area = 0;
    for (int index = 0; index < stage.contacts.count; index++) {
        const Contact *contact = &stage.contacts.items[index];
        area += contact->area;
        assert_near(contact->distance, 0.001, 1e-12);
        assert_near(contact->gap, STAGE_THICKNESS, 0);
        assert_near(contact->friction, 0.3, 0);
        assert_below(vec3_distance(offset_of(contact, stage.to.items), vec3(0, 0, 0.001)), 1e-12);
    }
    assert_near(area, 0.04, 1e-7);
    stage_free(&stage);
}

TEST(a_spinning_plane_slides_under_each_node)
{
    Stage stage = {0};
    stage_add_cloth(&stage, sheet_at(0.001, 2), REST_SHAPE, NULL);
    stage_key(stage_add_plane(&stage, vec3(0, 0, 0), UP), vec3(0, 0, 0), vec3(0, 0, 90));
    stage_open(&stage, NULL);
    world_pose_colliders(&stage.world, 1, stage.to.items);
    stage_sweep(&stage, 1);
    assert_int_equal(stage.contacts.count, 9);
    for (int index = 0; index < stage.contacts.count; index++) {
        const Contact *contact = &stage.contacts.items[index];
        Vec3 node = stage.to.items[contact->points[0]];
        Vec3 was_under = vec3(node.y, -node.x, 0);
        assert_below(vec3_distance(offset_of(contact, stage.from.items), vec3_sub(node, was_under)),
                     1e-12);
    }
    stage_free(&stage);
}

static void check_fall_is_stopped(Stage *stage)
{
    stage_open(stage, NULL);
    shift_cloth(stage, vec3(0, 0, -0.1));
    stage_sweep(stage, 1);
    assert_true(stage->contacts.count >= 16);
    for (int index = 0; index < stage->contacts.count; index++) {
        const Contact *contact = &stage->contacts.items[index];
        assert_near(contact->time_of_impact, 0.485, 0.013);
        assert_near(contact->distance, -0.05, 1e-9);
        assert_near(vec3_dot(contact->normal, offset_of(contact, stage->to.items)), -0.05, 1e-9);
    }
    stage_free(stage);
}

TEST(a_sheet_that_falls_through_something_is_stopped_short_of_it)
{
    Stage plane = {0};
    stage_add_cloth(&plane, sheet_at(0.05, 3), REST_SHAPE, NULL);
    stage_add_plane(&plane, vec3(0, 0, 0), UP);
    check_fall_is_stopped(&plane);

    Stage thin = {0};
    stage_add_cloth(&thin, sheet_at(0.05, 3), REST_SHAPE, NULL);
    stage_add_collider(&thin, stage_moved(stage_sheet(3, 3, 1, 1), NO_TURN, vec3(0.5, 0, 0)));
    check_fall_is_stopped(&thin);
}

TEST(two_cloths_use_their_mean_thickness_and_friction)
{
    Stage stage = {0};
    stage_add_cloth(&stage, sheet_at(0, 3), REST_SHAPE, NULL);
    stage_add_cloth(&stage, sheet_at(0.0025, 4), REST_SHAPE, NULL);
    stage.model.cloths.items[1].material = (Material){.thickness = 0.004, .friction = 0.8};
    stage_open(&stage, NULL);
    stage_sweep(&stage, 1);
    assert_true(stage.contacts.count > 41);
    for (int index = 0; index < stage.contacts.count; index++) {
        assert_near(stage.contacts.items[index].gap, 0.003, 1e-15);
        assert_near(stage.contacts.items[index].friction, 0.6, 1e-15);
    }
    stage_free(&stage);
}

static int touches_when_scaled(Surface sheet, RestKind rest, double scale)
{
    Stage stage = {0};
    stage_add_cloth(&stage, sheet, rest, NULL);
    stage_open(&stage, NULL);
    for (int point = 0; point < stage.to.count; point++) {
        stage.to.items[point] = vec3_scale(stage.from.items[point], scale);
    }
    stage_sweep(&stage, 1);
    int count = stage.contacts.count;
    stage_free(&stage);
    return count;
}

TEST(neighbours_in_a_fine_or_thin_faced_sheet_touch_only_when_crushed)
{
    assert_int_equal(touches_when_scaled(stage_sheet(0.01, 0.01, 12, 12), REST_UV, 0.8), 0);
    assert_int_equal(touches_when_scaled(stage_sheet(0.2, 0.0012, 4, 10), REST_UV, 0.85), 0);
    assert_true(touches_when_scaled(stage_sheet(0.01, 0.01, 12, 12), REST_UV, 0.4) > 0);
}

static void glance(Stage *stage)
{
    assert_ok(
        detector_glance(stage->detector, stage->from.items, stage->to.items, &stage->contacts));
}

TEST(a_glance_passes_over_only_quiet_neighbours_and_hides_nothing_from_a_sweep)
{
    const double crushed = 0.4;
    int all = touches_when_scaled(stage_sheet(0.01, 0.01, 12, 12), REST_UV, crushed);
    Stage stage = {0};
    stage_add_cloth(&stage, stage_sheet(0.01, 0.01, 12, 12), REST_UV, NULL);
    stage_open(&stage, NULL);
    stage_sweep(&stage, 1);
    for (int point = 0; point < stage.to.count; point++) {
        stage.to.items[point] = vec3_scale(stage.from.items[point], crushed);
    }
    glance(&stage);
    assert_true(stage.contacts.count > 0 && stage.contacts.count < all);
    stage_sweep(&stage, 1);
    assert_int_equal(stage.contacts.count, all);
    glance(&stage);
    assert_int_equal(stage.contacts.count, all);
    stage_free(&stage);
}

TEST(neighbours_across_a_uv_seam_do_not_touch)
{
    Surface sheet = stage_sheet(0.01, 0.01, 8, 8);
    int count = sheet.uvs.count;
    for (int uv = 0; uv < count; uv++) {
        Vec2 moved = vec2_add(sheet.uvs.items[uv], vec2(1, 0));
        assert_ok(array_push(&sheet.uvs, moved));
    }
    for (int face = 0; face < sheet.faces.count / 2; face++) {
        for (int corner = 0; corner < 3; corner++) {
            sheet.face_uvs.items[face].corners[corner] += count;
        }
    }
    assert_int_equal(touches_when_scaled(sheet, REST_UV, 0.9), 0);
}

TEST(a_sequence_is_interpolated_and_then_held)
{
    Stage stage = {0};
    stage_add_cloth(&stage, sheet_at(1, 1), REST_SHAPE, NULL);
    Collider *collider = stage_add_collider(&stage, sheet_at(0, 1));
    for (int frame = 0; frame < 3; frame++) {
        for (int point = 0; point < 4; point++) {
            assert_ok(array_push(&collider->sequence, vec3(point, 0, frame * frame)));
        }
    }
    stage_open(&stage, NULL);
    assert_true(collider_moves(stage.model.colliders.items));
    world_pose_colliders(&stage.world, 1.5 / 24, stage.to.items);
    assert_below(vec3_distance(stage.to.items[7], vec3(3, 0, 2.5)), 1e-12);
    world_pose_colliders(&stage.world, 9, stage.to.items);
    assert_below(vec3_distance(stage.to.items[7], vec3(3, 0, 4)), 1e-12);
    stage_free(&stage);
}

TEST(pairs_that_coincide_are_free_only_while_they_stay_still)
{
    Stage stage = {0};
    stage_add_cloth(&stage, sheet_at(0, 4), REST_SHAPE, NULL);
    stage_add_collider(&stage, sheet_at(0, 3));
    stage_add_plane(&stage, vec3(0, 0, 0), UP);
    stage_open(&stage, NULL);
    stage_sweep(&stage, 1);
    assert_true(stage.contacts.count > 50);
    assert_near(stage_time_of_impact(&stage), 1, 0);
    for (int index = 0; index < stage.contacts.count; index++) {
        assert_near(vec3_length(stage.contacts.items[index].normal), 1, 1e-12);
    }
    shift_cloth(&stage, vec3(0, 0, -0.001));
    stage_sweep(&stage, 1);
    assert_near(stage_time_of_impact(&stage), 0, 0);
    stage_free(&stage);
}

TEST(a_point_that_is_not_finite_fails_that_sweep_alone)
{
    Stage stage = {0};
    stage_add_cloth(&stage, sheet_at(0.001, 4), REST_SHAPE, NULL);
    stage_add_plane(&stage, vec3(0, 0, 0), UP);
    stage_open(&stage, NULL);
    stage.to.items[7].y = NAN;
    assert_int_equal(
        detector_sweep(stage.detector, stage.from.items, stage.to.items, 1, &stage.contacts),
        STATUS_FAILED);
    shift_cloth(&stage, vec3(0, 0, 0));
    stage_sweep(&stage, 1);
    assert_int_equal(stage.contacts.count, 25);
    stage_free(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_over_a_plane_stand_for_the_whole_sheet),
        cmocka_unit_test(a_spinning_plane_slides_under_each_node),
        cmocka_unit_test(a_sheet_that_falls_through_something_is_stopped_short_of_it),
        cmocka_unit_test(two_cloths_use_their_mean_thickness_and_friction),
        cmocka_unit_test(neighbours_in_a_fine_or_thin_faced_sheet_touch_only_when_crushed),
        cmocka_unit_test(a_glance_passes_over_only_quiet_neighbours_and_hides_nothing_from_a_sweep),
        cmocka_unit_test(neighbours_across_a_uv_seam_do_not_touch),
        cmocka_unit_test(a_sequence_is_interpolated_and_then_held),
        cmocka_unit_test(pairs_that_coincide_are_free_only_while_they_stay_still),
        cmocka_unit_test(a_point_that_is_not_finite_fails_that_sweep_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
