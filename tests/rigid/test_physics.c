/* Rigid bodies against closed forms. */
#include "mesh/io/obj/obj.h"
#include "tests/simulation/rigids.h"
#include "tests/simulation/solids.h"
#include "tests/support/check.h"

static const double G = 9.81;

/* A floor, with gravity leaning towards x. */
static Rig slope(double angle, double friction)
{
    Rig rig = {.model.gravity = {G * sin(angle), 0, -G * cos(angle)}};
    rig_add_plane(&rig, 0, friction);
    return rig;
}

static Rigid *add_ball(Rig *rig, double radius, Vec3 centre)
{
    SCOPED(obj_file_free) ObjFile file = {0};
    Surface ball = {0};
    assert_ok(obj_read(PLEAT_SOURCE_DIR "/examples/meshes/ball.obj", &file, &rig->error));
    assert_ok(surface_copy(&ball, &file.surface));
    for (int node = 0; node < ball.positions.count; node++) {
        ball.positions.items[node] = vec3_add_scaled(centre, ball.positions.items[node], radius);
    }
    return rig_add_rigid(rig, ball);
}

static void finish(Rig *rig)
{
    if (rig->warnings.count > 0) {
        fail_msg("%s", rig->warnings.items[0].message);
    }
    rig_free(rig);
}

static void roll(const char *device, double radius, double degrees)
{
    Rig rig = slope(radians(degrees), 0.5);
    add_ball(&rig, radius, vec3(0, 0, radius));
    rig_open(&rig, device, 1);
    rig_start(&rig);
    rig_run(&rig, 24);
    assert_near(2 * rig_rigid_centre(&rig, 0).x / (5.0 / 7 * G * sin(radians(degrees))), 1, 0.02);
    finish(&rig);
}

TEST(a_ball_rolls_at_five_sevenths)
{
    roll("cpu", 0.05, 15);
    roll("cpu", 0.1, 20);
    roll("cpu", 0.25, 30);
}

/* As the ball is turned here, it rolls along a ring of its edges, which is the roughest way. */
TEST(a_ball_is_not_braked_by_its_facets)
{
    Rig rig = {.model.gravity = {0, 0, -G}};
    Vec3 normal = {sin(radians(20)), 0, cos(radians(20))};
    rig_add_plane(&rig, 0, 0.5)->normal = normal;
    add_ball(&rig, 0.1, vec3_scale(normal, 0.102));
    rig_start(&rig);
    rig_run(&rig, 36);
    double distance = vec3_length(vec3_across(rig_rigid_centre(&rig, 0), normal));
    assert_near(2 * distance / (5.0 / 7 * G * normal.x * square(1.5)), 1, 0.02);
    finish(&rig);
}

TEST(a_ball_rolls_on_opencl)
{
    roll("opencl", 0.1, 20);
}

/* m, in two seconds. */
static double slide(double tangent, double friction)
{
    Rig rig = slope(atan(tangent), friction);
    rig_add_brick(&rig, vec3(0.1, 0.1, 0.05), vec3(0, 0, 0.025));
    rig_start(&rig);
    rig_run(&rig, 48);
    double distance = rig_rigid_centre(&rig, 0).x;
    finish(&rig);
    return distance;
}

TEST(a_block_slides_at_coulombs_angle)
{
    assert_below(slide(0.49, 0.5), 1e-4);
    for (int index = 0; index < 2; index++) {
        double tangent = index ? 0.8 : 0.52;
        double expected = 2 * G * (tangent - 0.5) * cos(atan(tangent));
        assert_near(slide(tangent, 0.5), expected, 0.03 * expected);
    }
}

TEST(a_block_tips_once_its_weight_is_past_its_edge)
{
    for (int tips = 0; tips < 2; tips++) {
        Rig rig = slope(atan(0.25 * (tips ? 1.03 : 0.97)), 1);
        rig_add_brick(&rig, vec3(0.05, 0.1, 0.2), vec3(0, 0, 0.1));
        rig_start(&rig);
        rig_run(&rig, 48);
        assert_near(rig_rigid_way(&rig, 0, vec3(0, 0, 1)).x, tips, 1e-3);
        finish(&rig);
    }
}

TEST(a_block_on_a_slope_does_not_creep)
{
    Rig rig = slope(atan(0.45), 0.5);
    rig_add_brick(&rig, vec3(0.1, 0.1, 0.02), vec3(0, 0, 0.01));
    rig_add_brick(&rig, vec3(0.05, 0.05, 0.02), vec3(0, 0, 0.03));
    rig_start(&rig);
    rig_run(&rig, 24);
    Vec3 settled = rig_rigid_centre(&rig, 1);
    rig_run(&rig, 24 * 20);
    assert_below(vec3_distance(rig_rigid_centre(&rig, 1), settled), 1e-6);
    finish(&rig);
}

/* Of a box about the origin, over its mass, from the velocities of its axes. */
static Vec3 angular_momentum(const Rig *rig, Vec3 size)
{
    const Vec3 axes[3] = {{size.x, 0, 0}, {0, size.y, 0}, {0, 0, size.z}};
    Vec3 sum = {0};
    for (int axis = 0; axis < 3; axis++) {
        Vec3 velocity =
            mat3_apply(rig->state.rigids.items[0].velocities[VELOCITY_NOW].linear, axes[axis]);
        sum =
            vec3_add_scaled(sum, vec3_cross(rig_rigid_way(rig, 0, axes[axis]), velocity), 1.0 / 12);
    }
    return sum;
}

TEST(a_box_flips_about_its_middle_axis_and_keeps_its_angular_momentum)
{
    Rig rig = {0};
    Vec3 size = {0.3, 0.2, 0.1};
    rig_add_brick(&rig, size, vec3(0, 0, 0))->spin = vec3(0.1, 10, 0);
    rig_start(&rig);
    Vec3 start = vec3(0.1 * 0.05 / 12, 10 * 0.1 / 12, 0);
    int flips = 0;
    for (int frame = 0; frame < 240; frame++) {
        rig_run(&rig, 1);
        assert_below(vec3_distance(angular_momentum(&rig, size), start), 1e-3 * start.y);
        flips += rig_rigid_way(&rig, 0, vec3(0, 1, 0)).y * (flips % 2 ? 1 : -1) > 0.99;
    }
    assert_above(flips, 3);
    assert_near(rig.output.report.kinetic_energy, 6 * start.y * 10 / 2, 0.01 * 2.5);
    finish(&rig);
}

/* Its spin about itself is far the faster, and a guess that kept that axis still would bend it. */
TEST(a_needle_that_spins_and_tumbles_takes_one_iteration_a_step)
{
    for (int is_pinned = 0; is_pinned < 2; is_pinned++) {
        Rig rig = {.model = {.fps = 24, .solver.tolerance = 0.05}};
        Rigid *needle = rig_add_brick(&rig, vec3(0.004, 0.004, 0.4), vec3(0.002, 0.002, 0.2));
        needle->spin = vec3(10, 0, 1000);
        if (is_pinned) {
            pin_box(needle, vec3(-1e-6, -1e-6, -1e-6), vec3(1e-6, 1e-6, 1e-6));
        }
        rig_start(&rig);
        rig_run(&rig, 3);
        assert_above(rig.output.report.steps, 100);
        assert_int_equal(rig.output.report.newton, rig.output.report.steps);
        finish(&rig);
    }
}

/* A breath of wind keeps frames from taking back what they gain. */
TEST(a_spin_that_no_step_can_follow_is_braked_and_never_grows)
{
    const Vec3 sizes[] = {{0.0002, 0.0002, 0.02}, {0.03, 0.02, 0.01}};
    for (int shape = 0; shape < 2; shape++) {
        Rig rig = {.model = {.fps = 96, .air_density = 1e-6, .wind = {1, 0, 0}}};
        Rigid *brick = rig_add_brick(&rig, sizes[shape], vec3(0, 0, 0));
        brick->spin = vec3(200, 200, 6000);
        brick->velocity = vec3(0.1, 0, 0);
        rig_start(&rig);
        Vec3 size = sizes[shape];
        Vec3 spin = vec3_scale(vec3_unit(brick->spin), 3072);
        double spinning = square(spin.x) * (square(size.y) + square(size.z)) +
                          square(spin.y) * (square(size.x) + square(size.z)) +
                          square(spin.z) * (square(size.x) + square(size.y));
        double energy = brick->mass * (spinning / 12 + square(0.1)) / 2;
        for (int frame = 0; frame < 8; frame++) {
            rig_run(&rig, 1);
            assert_near(rig.output.report.kinetic_energy, energy, 0.05 * energy);
        }
        assert_below(vec3_distance(rig_rigid_velocity(&rig, 0), brick->velocity), 1e-4);
        finish(&rig);
    }
}

TEST(a_hinged_slab_swings_with_its_period_and_falls_when_let_go)
{
    Rig rig = {.model = {.gravity = {0, 0, -G}, .fps = 96}};
    Surface slab = box_surface(vec3(0.2, 0.3, 0.2));
    surface_place(&slab, vec3(0, 0, 0), vec3(0.1, 0, -0.1));
    surface_place(&slab, vec3(0, 40, 0), vec3(0, 0, 0));
    pin_box(rig_add_rigid(&rig, slab), vec3(-1e-6, -1, -1e-6), vec3(1e-6, 1, 1e-6))->until = 3;
    rig_start(&rig);
    double arm = 0.1 * sqrt(2);
    double rate = sqrt(G * arm / (0.08 / 3));
    double reach = arm * sin(radians(5));
    for (int frame = 1; frame <= 3 * 96; frame++) {
        rig_run(&rig, 1);
        Vec3 centre = rig_rigid_centre(&rig, 0);
        assert_near(centre.x, reach * cos(rate * frame / 96), 0.06 * reach);
        assert_near(vec3_length(centre), arm, 1e-9);
        assert_near(centre.y, 0, 1e-9);
    }
    rig_run(&rig, 24);
    double speed = rig_rigid_velocity(&rig, 0).z;
    rig_run(&rig, 24);
    assert_near(rig_rigid_velocity(&rig, 0).z - speed, -G / 4, 1e-3);
    finish(&rig);
}

TEST(a_body_on_a_hinge_keeps_its_spin)
{
    Rig rig = {.model = {.fps = 24}};
    Rigid *brick = rig_add_brick(&rig, vec3(0.2, 0.2, 0.2), vec3(0.1, 0.1, 0));
    pin_box(brick, vec3(-1e-6, -1e-6, -1), vec3(1e-6, 1e-6, 1));
    brick->spin = vec3(0, 0, 25);
    rig_start(&rig);
    rig_run(&rig, 2);
    double speed = vec3_length(rig_rigid_velocity(&rig, 0));
    assert_true(speed > 0.5);
    rig_run(&rig, 96);
    assert_near(vec3_length(rig_rigid_velocity(&rig, 0)), speed, 0.02 * speed);
    finish(&rig);
}

TEST(a_body_hangs_under_a_pivot_that_moves)
{
    Rig rig = {.model.gravity = {0, 0, -G}};
    Rigid *brick = rig_add_brick(&rig, vec3(0.1, 0.2, 0.3), vec3(0.05, 0.1, -0.15));
    pin_move(pin_box(brick, vec3(-1e-6, -1e-6, -1e-6), vec3(1e-6, 1e-6, 1e-6)), 1, vec3(0.5, 0, 0),
             vec3(0, 0, 0));
    rig_start(&rig);
    double lowest = 0;
    for (int frame = 1; frame <= 48; frame++) {
        rig_run(&rig, 1);
        Vec3 corner =
            vec3_add(rig_rigid_centre(&rig, 0), rig_rigid_way(&rig, 0, vec3(-0.05, -0.1, 0.15)));
        assert_below(vec3_distance(corner, vec3(smaller(frame / 48.0, 0.5), 0, 0)), 1e-8);
        lowest = smaller(lowest, rig_rigid_centre(&rig, 0).z);
    }
    assert_below(lowest, -0.16);
    finish(&rig);
}

TEST(bodies_that_hit_share_their_momentum_by_their_restitution)
{
    for (int index = 0; index < 2; index++) {
        Rig rig = {0};
        double restitution = 0.8 * index;
        rig_add_brick(&rig, vec3(0.1, 0.1, 0.1), vec3(0, 0, 0))->velocity = vec3(20, 0, 0);
        rig_add_brick(&rig, vec3(0.075, 0.2, 0.2), vec3(0.5, 0, 0));
        rig.model.rigids.items[0].material.restitution = restitution;
        rig.model.rigids.items[1].material.restitution = restitution;
        rig_start(&rig);
        rig_run(&rig, 4);
        double first = rig_rigid_velocity(&rig, 0).x;
        double second = rig_rigid_velocity(&rig, 1).x;
        assert_near(first + 3 * second, 20, 0.01);
        assert_near((second - first) / 20, restitution, 0.05);
        finish(&rig);
    }
}

TEST(a_block_on_a_belt_bounces_off_a_wall_wherever_in_a_step_it_hits)
{
    for (int index = 0; index < 16; index++) {
        double run = 1 + 0.003 * index;
        Rig rig = slope(0, 0.5);
        Motion *belt = &rig.model.colliders.items[0].motion;
        assert_ok(array_push(&belt->keys, (MotionKey){0}));
        assert_ok(array_push(&belt->keys, (MotionKey){.time = 1, .translate = {2, 0, 0}}));
        Surface wall = box_surface(vec3(0.2, 1, 0.3));
        surface_place(&wall, vec3(0, 0, 0), vec3(run + 0.202, 0, 0.155));
        rig_add_collider(&rig, wall, 0.5);
        Rigid *block = rig_add_brick(&rig, vec3(0.2, 0.2, 0.05), vec3(0, 0, 0.027));
        block->velocity = vec3(2, 0, 0);
        block->material.restitution = 0.8;
        rig_start(&rig);
        rig_run(&rig, 15);
        assert_near(rig_rigid_velocity(&rig, 0).x, -1.6 + 0.5 * G * (15 / 24.0 - run / 2), 0.25);
        finish(&rig);
    }
}

TEST(a_stack_that_starts_touching_stands_still)
{
    Rig rig = slope(0, 0.5);
    for (int block = 0; block < 18; block++) {
        int layer = block / 3;
        double side = 0.025 * (block % 3 - 1);
        double height = 0.015 * (layer + 0.5);
        rig_add_brick(&rig, layer % 2 ? vec3(0.025, 0.075, 0.015) : vec3(0.075, 0.025, 0.015),
                      layer % 2 ? vec3(side, 0, height) : vec3(0, side, height));
    }
    rig_start(&rig);
    Vec3 top = rig_rigid_centre(&rig, 16);
    assert_below(vec3_distance(top, vec3(0, 0, 5.5 * 0.015 + 6 * 0.002)), 2e-4);
    for (int frame = 0; frame < 36; frame++) {
        rig_run(&rig, 1);
        assert_below(vec3_distance(rig_rigid_centre(&rig, 16), top), 1e-4);
    }
    finish(&rig);
}

static bool is_at_an_end(Vec3 position)
{
    return position.x < 1e-9 || position.x > 0.4 - 1e-9;
}

static void make_hammock(Rig *rig)
{
    rig->model.gravity = vec3(0, 0, -G);
    rig_add_cloth(rig, sheet_surface(vec2(0.4, 0.3), 4, 3), REST_UV, is_at_an_end)->remesh =
        remesh_between(0.03, 0.2);
    rig_add_brick(rig, vec3(0.1, 0.1, 0.04), vec3(0.2, 0.15, 0.04));
    rig_add_brick(rig, vec3(0.04, 0.04, 0.04), vec3(0.2, 0.15, 0.08));
}

TEST(cloth_carries_a_stack_and_sags_under_it)
{
    Rig rig = {0};
    make_hammock(&rig);
    rig_start(&rig);
    Audit audit = rig_run_audited(&rig, 12);
    assert_int_equal(audit.crossings, 0);
    double under = rig_node_from(&rig, 0, vec3(0.2, 0.15, 0)).z;
    assert_below(under, -0.01);
    assert_near(rig_rigid_centre(&rig, 0).z - 0.02, under, 0.01);
    assert_near(rig_rigid_centre(&rig, 1).z - rig_rigid_centre(&rig, 0).z, 0.042, 0.002);
    finish(&rig);
}

TEST(frames_depend_on_the_state_alone)
{
    assert_frames_are_pure(make_hammock, 6);
}

TEST(a_weight_presses_a_solid_by_hookes_law)
{
    Rig rig = slope(0, 0);
    Solid *jelly = rig_add_block(&rig, vec3(0.1, 0.1, 0.1), vec3(0, 0, 0.052), 0.05);
    jelly->material = (SolidMaterial){
        .density = 10, .young = 5e4, .damping = 0.05, .thickness = 0.002, .friction = 0.5};
    rig_add_brick(&rig, vec3(0.2, 0.2, 0.05), vec3(0, 0, 0.129));
    rig_start(&rig);
    rig_run(&rig, 18);
    Bounds bounds = solid_bounds(&rig.state.solids.items[0]);
    double expected = 2 * G / 0.01 / 5e4 * 0.1;
    assert_near(0.1 - (bounds.high.z - bounds.low.z), expected, 0.15 * expected);
    assert_near(rig_rigid_centre(&rig, 0).z - 0.025 - bounds.high.z, 0.0012, 0.0008);
    finish(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_rolls_at_five_sevenths),
        cmocka_unit_test(a_ball_is_not_braked_by_its_facets),
        cmocka_unit_test(a_ball_rolls_on_opencl),
        cmocka_unit_test(a_block_slides_at_coulombs_angle),
        cmocka_unit_test(a_block_tips_once_its_weight_is_past_its_edge),
        cmocka_unit_test(a_block_on_a_slope_does_not_creep),
        cmocka_unit_test(a_box_flips_about_its_middle_axis_and_keeps_its_angular_momentum),
        cmocka_unit_test(a_needle_that_spins_and_tumbles_takes_one_iteration_a_step),
        cmocka_unit_test(a_hinged_slab_swings_with_its_period_and_falls_when_let_go),
        cmocka_unit_test(a_spin_that_no_step_can_follow_is_braked_and_never_grows),
        cmocka_unit_test(a_body_on_a_hinge_keeps_its_spin),
        cmocka_unit_test(a_body_hangs_under_a_pivot_that_moves),
        cmocka_unit_test(bodies_that_hit_share_their_momentum_by_their_restitution),
        cmocka_unit_test(a_block_on_a_belt_bounces_off_a_wall_wherever_in_a_step_it_hits),
        cmocka_unit_test(a_stack_that_starts_touching_stands_still),
        cmocka_unit_test(cloth_carries_a_stack_and_sags_under_it),
        cmocka_unit_test(frames_depend_on_the_state_alone),
        cmocka_unit_test(a_weight_presses_a_solid_by_hookes_law),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
