#include "tests/simulation/audit.h"
#include "tests/support/check.h"

static const Vec3 GRAVITY = {0, 0, -9.81};

/* A 30 cm square, level, with its middle at `centre`. */
static Cloth *add_square(Rig *rig, int cells, Vec3 centre)
{
    Surface surface = sheet_surface(vec2(0.3, 0.3), cells, cells);
    surface_place(&surface, vec3(0, 0, 0), vec3_add(centre, vec3(-0.15, -0.15, 0)));
    Cloth *cloth = rig_add_cloth(rig, surface, REST_UV, NULL);
    cloth->remesh = remesh_between(0.025, 0.1);
    return cloth;
}

static Collider *add_ball(Rig *rig, double radius, Vec3 centre)
{
    Surface surface = ball_surface(radius, 6);
    surface_place(&surface, vec3(10, 20, 0), centre);
    return rig_add_collider(rig, surface, 0.4);
}

static void assert_runs_clean(Rig *rig, int frames)
{
    Audit audit = rig_run_audited(rig, frames);
    assert_int_equal(audit.crossings, 0);
    assert_int_equal(audit.faults, 0);
}

/* On a plane, or else on a mesh of so many columns. */
static void start_on_slope(Rig *rig, double degrees, int columns)
{
    rig->model.gravity = vec3(9.81 * sin(radians(degrees)), 0, -9.81 * cos(radians(degrees)));
    add_square(rig, 4, vec3(0, 0, 0.002));
    if (columns > 0) {
        Surface ground = sheet_surface(vec2(2, 1), columns, columns / 2);
        surface_place(&ground, vec3(0, 0, 0), vec3(-0.5, -0.5, 0));
        rig_add_collider(rig, ground, 0.4);
    } else {
        rig_add_plane(rig, 0, 0.4);
    }
    rig_start(rig);
}

TEST(a_sheet_slides_down_a_steep_slope_as_coulomb_says)
{
    double slide = 9.81 * (sin(radians(30)) - 0.4 * cos(radians(30))) / 2;
    const int columns[] = {0, 7, 40};
    for (int ground = 0; ground < ARRAY_LENGTH(columns); ground++) {
        Rig rig = {0};
        start_on_slope(&rig, 30, columns[ground]);
        rig_run(&rig, 24);
        /* The slide is a difference of forces: 3% too much friction shortens it by 7%. */
        assert_near(rig_centre_of_mass(&rig, 0).x, slide, (ground > 0 ? 0.07 : 0.03) * slide);
        rig_free(&rig);
    }
}

TEST(a_sheet_slips_off_a_plane_that_tilts_once_that_is_steep_enough)
{
    const double rate = radians(6);
    Rig rig = {.model.gravity = {0, 0, -9.81}};
    add_square(&rig, 4, vec3(0, 0, 0.002));
    Motion *motion = &rig_add_plane(&rig, 0, 0.4)->motion;
    assert_ok(array_push(&motion->keys, (MotionKey){0}));
    assert_ok(array_push(&motion->keys, (MotionKey){.time = 5, .rotate = {0, 30, 0}}));
    rig_start(&rig);
    rig_run(&rig, 102);
    /* Past the angle of friction, it gains g sin(excess) / cos(that angle). */
    double excess = rate * 102 / 24 - atan(0.4);
    double slide = 9.81 * hypot(1, 0.4) * (excess - sin(excess)) / square(rate);
    Vec3 centre = rig_centre_of_mass(&rig, 0);
    assert_near(hypot(centre.x, centre.z), slide, 0.1 * slide);
    rig_free(&rig);
}

TEST(a_sheet_does_not_creep_down_a_gentle_slope_at_any_frame_rate)
{
    for (int variant = 0; variant < 3; variant++) {
        int fps = variant == 2 ? 120 : 24;
        Rig rig = {0};
        start_on_slope(&rig, 20, variant == 1 ? 7 : 0);
        rig.model.fps = fps;
        rig_run(&rig, fps);
        double settled = rig_centre_of_mass(&rig, 0).x;
        rig_run(&rig, 4 * fps);
        assert_near(rig_centre_of_mass(&rig, 0).x, settled, 0.001);
        rig_free(&rig);
    }
}

TEST(sheets_that_start_exactly_on_the_ground_and_each_other_just_lie_there)
{
    Rig rig = {.model.gravity = GRAVITY};
    add_square(&rig, 4, vec3(0, 0, 0));
    add_square(&rig, 3, vec3(0, 0, 0));
    rig_add_plane(&rig, 0, 0.4);
    rig_start(&rig);
    double highest = 0;
    for (int frame = 0; frame < 24; frame++) {
        assert_runs_clean(&rig, 1);
        highest = larger(highest, rig_centre_of_mass(&rig, 1).z);
    }
    assert_below(highest, 0.006);
    assert_below(vec3_distance(rig_centre_of_mass(&rig, 0), vec3(0, 0, 0.002)), 0.001);
    assert_below(vec3_distance(rig_centre_of_mass(&rig, 1), vec3(0, 0, 0.004)), 0.001);
    assert_int_equal(rig.warnings.count, 0);
    rig_free(&rig);
}

TEST(sheets_that_start_through_each_other_part_and_fall)
{
    Rig rig = {.model.gravity = GRAVITY};
    add_square(&rig, 4, vec3(0, 0, 0));
    Surface upright = sheet_surface(vec2(0.3, 0.3), 3, 3);
    surface_place(&upright, vec3(70, 0, 10), vec3(-0.13, -0.07, -0.13));
    rig_add_cloth(&rig, upright, REST_UV, NULL)->remesh = remesh_between(0.025, 0.1);
    rig_start(&rig);
    assert_int_equal(rig_crossings(&rig), 0);
    assert_int_equal(rig.warnings.count, 0);
    double start = rig_centre_of_mass(&rig, 0).z;
    assert_runs_clean(&rig, 12);
    assert_near(rig_centre_of_mass(&rig, 0).z - start, -9.81 / 8, 0.01);
    assert_below(rig_largest_stretch(&rig), 1.01);
    rig_free(&rig);
}

TEST(a_dropped_sheet_does_not_bounce)
{
    for (int drop = 0; drop < 4; drop++) {
        Rig rig = {.model.gravity = GRAVITY};
        add_square(&rig, 3, vec3(0, 0, 0.1 + 0.004 * drop));
        rig_add_plane(&rig, 0, 0.4);
        rig_start(&rig);
        rig_run(&rig, 3);
        for (int frame = 0; frame < 5; frame++) {
            rig_run(&rig, 1);
            assert_below(rig_centre_of_mass(&rig, 0).z, 0.003);
        }
        rig_free(&rig);
    }
}

TEST(a_fast_sheet_does_not_tunnel_through_a_thin_collider)
{
    Rig rig = {0};
    add_square(&rig, 4, vec3(0, 0, 0.2))->velocity = vec3(0, 0, -50);
    Surface ground = sheet_surface(vec2(4, 4), 1, 1);
    surface_place(&ground, vec3(0, 0, 0), vec3(-2, -2.1, 0));
    rig_add_collider(&rig, ground, 0.4);
    rig_start(&rig);
    assert_runs_clean(&rig, 4);
    assert_above(rig_centre_of_mass(&rig, 0).z, 0);
    rig_free(&rig);
}

TEST(a_ball_that_would_crush_cloth_gives_way_and_recovers)
{
    Rig rig = {.model.gravity = GRAVITY};
    add_square(&rig, 4, vec3(0, 0, 0.002));
    rig_add_plane(&rig, 0, 0.4);
    Motion *motion = &add_ball(&rig, 0.08, vec3(0, 0, 0.1))->motion;
    for (int key = 0; key < 3; key++) {
        assert_ok(array_push(&motion->keys,
                             (MotionKey){key * 0.25, {0, 0, -0.05 * (key == 1)}, {0, 0, 0}}));
    }
    rig_start(&rig);
    assert_runs_clean(&rig, 6);
    assert_true(rig_warned(&rig, "pinched"));
    assert_true(rig.state.held_points.count > 0);
    assert_runs_clean(&rig, 10);
    assert_int_equal(rig.state.held_points.count, 0);
    assert_below(rig_largest_stretch(&rig), 1.05);
    rig_free(&rig);
}

TEST(a_collider_that_only_hits_or_carries_cloth_is_not_dented)
{
    /* Rounding decides how near a step leaves the pairs, so it takes several runs to meet the
     * worst. */
    for (int run = 17; run < 20; run++) {
        Rig rig = {.model.gravity = vec3_scale(GRAVITY, 20)};
        add_square(&rig, 4, vec3(0, 0, 0.1))->material.density = 5;
        Motion *motion = &add_ball(&rig, 0.08, vec3(0, 0, 0))->motion;
        assert_ok(array_push(&motion->keys, (MotionKey){0}));
        assert_ok(array_push(&motion->keys, (MotionKey){1, {0, 0, 5 + 1e-4 * run}, {0, 0, 0}}));
        rig_start(&rig);
        Audit audit = rig_run_audited(&rig, 6);
        assert_int_equal(audit.crossings, 0);
        assert_int_equal(audit.dents, 0);
        assert_above(rig.output.report.contacts, 0);
        rig_free(&rig);
    }
}

TEST(a_hard_landing_far_away_leaves_a_free_fall_alone)
{
    Rig rig = {.model.gravity = GRAVITY};
    add_square(&rig, 4, vec3(10, 0, 0));
    add_square(&rig, 4, vec3(0, 0, 0.2))->velocity = vec3(0, 0, -10);
    add_ball(&rig, 0.08, vec3(0, 0, 0));
    rig_start(&rig);
    assert_runs_clean(&rig, 6);
    assert_near(rig_centre_of_mass(&rig, 0).z, -9.81 / 32, 0.01 * 9.81 / 32);
    rig_free(&rig);
}

TEST(a_drape_a_kilometre_from_the_origin_is_the_same)
{
    Vec3 centres[2];
    for (int far = 0; far < 2; far++) {
        Vec3 origin = vec3_scale(vec3(1000, -1000, 1000), far);
        Rig rig = {.model = {.gravity = GRAVITY, .air_density = 1.2, .solver.tolerance = 1e-4}};
        /* Rounding alone can tip a remesher's choice, and then the folds differ. */
        add_square(&rig, 12, vec3_add(origin, vec3(0.013, 0.007, 0.1)))->remesh.mode = REMESH_OFF;
        add_ball(&rig, 0.08, origin);
        rig_start(&rig);
        assert_runs_clean(&rig, 4);
        centres[far] = vec3_sub(rig_centre_of_mass(&rig, 0), origin);
        rig_free(&rig);
    }
    assert_near(centres[0].z, 0.03, 0.04);
    assert_below(vec3_distance(centres[0], centres[1]), 1e-3);
}

static void add_pressed_pile(Rig *rig)
{
    rig->model.gravity = GRAVITY;
    add_square(rig, 3, vec3(0, 0, 0.01));
    add_square(rig, 4, vec3(0.05, 0.02, 0.02));
    rig_add_plane(rig, 0, 0.4);
    Motion *motion = &add_ball(rig, 0.05, vec3(0, 0, 0.08))->motion;
    assert_ok(array_push(&motion->keys, (MotionKey){0}));
    assert_ok(array_push(&motion->keys, (MotionKey){0.25, {0.02, 0, -0.04}, {0, 0, 0}}));
}

TEST(a_frame_with_contact_depends_on_the_state_alone)
{
    assert_frames_are_pure(add_pressed_pile, 8);
}

/* The ball goes right through the floor, so it lets go of the cloth, which is then inside it. */
static void add_pierced_pile(Rig *rig)
{
    add_pressed_pile(rig);
    rig->model.colliders.items[1].motion.keys.items[1].translate.z = -0.2;
}

TEST(a_frame_with_tangles_depends_on_the_state_alone)
{
    assert_frames_are_pure(add_pierced_pile, 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sheet_slides_down_a_steep_slope_as_coulomb_says),
        cmocka_unit_test(a_sheet_slips_off_a_plane_that_tilts_once_that_is_steep_enough),
        cmocka_unit_test(a_sheet_does_not_creep_down_a_gentle_slope_at_any_frame_rate),
        cmocka_unit_test(sheets_that_start_exactly_on_the_ground_and_each_other_just_lie_there),
        cmocka_unit_test(sheets_that_start_through_each_other_part_and_fall),
        cmocka_unit_test(a_dropped_sheet_does_not_bounce),
        cmocka_unit_test(a_fast_sheet_does_not_tunnel_through_a_thin_collider),
        cmocka_unit_test(a_ball_that_would_crush_cloth_gives_way_and_recovers),
        cmocka_unit_test(a_collider_that_only_hits_or_carries_cloth_is_not_dented),
        cmocka_unit_test(a_frame_with_tangles_depends_on_the_state_alone),
        cmocka_unit_test(a_hard_landing_far_away_leaves_a_free_fall_alone),
        cmocka_unit_test(a_drape_a_kilometre_from_the_origin_is_the_same),
        cmocka_unit_test(a_frame_with_contact_depends_on_the_state_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
