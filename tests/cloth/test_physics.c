#include "model/packed.h"
#include "tests/simulation/rig.h"
#include "tests/support/check.h"

static const Vec3 GRAVITY = {0, 0, -9.81};

static bool is_behind_the_origin(Vec3 position)
{
    return position.x < 1e-6;
}

TEST(free_fall_follows_the_parabola)
{
    Rig rig = {.model.gravity = GRAVITY};
    Cloth *cloth = rig_add_cloth(&rig, sheet_surface(vec2(1, 1), 8, 8), REST_UV, NULL);
    cloth->remesh = remesh_between(0.01, 0.2);
    cloth->velocity = vec3(2, 0, 0);
    rig_start(&rig);
    rig_run(&rig, 24);
    Vec3 centre = rig_centre_of_mass(&rig, 0);
    assert_near(centre.x, 2.5, 1e-4);
    assert_near(centre.z, -9.81 / 2, 0.002);
    rig_free(&rig);
}

static bool is_anywhere(Vec3 position)
{
    (void)position;
    return true;
}

TEST(a_sheet_that_is_let_go_between_steps_falls_from_then)
{
    Rig rig = {.model.gravity = GRAVITY};
    PinGroup *pins =
        rig_add_cloth(&rig, sheet_surface(vec2(1, 1), 2, 2), REST_UV, is_anywhere)->pins.items;
    pins->until = 0.1;
    assert_ok(array_push(&pins->motion.keys, (MotionKey){.translate = {0, 0, 0.3}}));
    rig_start(&rig);
    assert_near(rig_centre_of_mass(&rig, 0).z, 0.3, 1e-12);
    rig_run(&rig, 12);
    /* Half a step of 1/96 s, at the speed that it ends with. */
    assert_near(rig_centre_of_mass(&rig, 0).z, 0.3 - 9.81 * square(0.4) / 2, 9.81 * 0.4 / 192);
    rig_free(&rig);
}

TEST(a_flat_sheet_falls_through_air_as_the_closed_form_says)
{
    Rig rig = {.model = {.gravity = GRAVITY, .air_density = 1.2}};
    rig_add_cloth(&rig, sheet_surface(vec2(1, 1), 4, 4), REST_UV, NULL);
    rig_start(&rig);
    rig_run(&rig, 12);
    double terminal = sqrt(2 * 0.187 * 9.81 / 1.2);
    double fall = square(terminal) / 9.81 * log(cosh(9.81 * 0.5 / terminal));
    assert_near(rig_centre_of_mass(&rig, 0).z, -fall, 0.005 * fall);
    rig_free(&rig);
}

/* A 10 cm ribbon, clamped level, whose weight times length cubed over rigidity is 10. */
static double cantilever_drop_over_reach(int columns, int rows, const RemeshSettings *remesh)
{
    Rig rig = {.model.gravity = GRAVITY};
    Surface surface = sheet_surface(vec2(0.125, 0.0125), columns, rows);
    surface_place(&surface, vec3(0, 0, 0), vec3(-0.025, 0, 0));
    Cloth *cloth = rig_add_cloth(&rig, surface, REST_UV, is_behind_the_origin);
    cloth->material.bend[0] = 0.187 * 9.81 * pow(0.1, 3) / 10;
    cloth->material.bend[1] = 3 * cloth->material.bend[0];
    cloth->material.poisson = 0;
    cloth->material.damping = 0.05;
    if (remesh) {
        cloth->remesh = *remesh;
    }
    rig_start(&rig);
    rig_run(&rig, 48);
    Vec3 tip = rig_node_from(&rig, 0, vec3(0.1, 0, 0));
    rig_free(&rig);
    return -tip.z / tip.x;
}

TEST(a_cantilever_bends_like_the_elastica_on_any_mesh)
{
    const double elastica = 1.0668;
    RemeshSettings adaptive = remesh_between(0.002, 0.01);
    adaptive.max_angle = radians(3);
    assert_near(cantilever_drop_over_reach(25, 10, NULL), elastica, 0.04 * elastica);
    assert_near(cantilever_drop_over_reach(80, 2, NULL), elastica, 0.04 * elastica);
    assert_near(cantilever_drop_over_reach(5, 1, &adaptive), elastica, 0.04 * elastica);
}

TEST(a_hanging_strip_stretches_by_its_weight_over_its_stiffness)
{
    Rig rig = {.model.gravity = {9.81, 0, 0}};
    Cloth *cloth =
        rig_add_cloth(&rig, sheet_surface(vec2(1, 0.1), 20, 2), REST_UV, is_behind_the_origin);
    cloth->material.stretch[1] = 50;
    cloth->material.poisson = 0;
    rig_start(&rig);
    rig_run(&rig, 48);
    double growth = 0.187 * 9.81 / (2 * 500);
    assert_near(rig_node_from(&rig, 0, vec3(1, 0.05, 0)).x - 1, growth, 0.02 * growth);
    rig_free(&rig);
}

TEST(the_strain_limit_holds_a_soft_fabric)
{
    double stretches[2];
    for (int limited = 0; limited < 2; limited++) {
        Rig rig = {.model.gravity = {9.81, 0, 0}};
        Cloth *cloth =
            rig_add_cloth(&rig, sheet_surface(vec2(1, 0.1), 20, 2), REST_UV, is_behind_the_origin);
        cloth->material.stretch[0] = cloth->material.stretch[1] = 10;
        cloth->material.shear = 4;
        cloth->material.damping = 0.05;
        cloth->material.strain_limit = 0.03 * limited;
        rig_start(&rig);
        rig_run(&rig, 24);
        stretches[limited] = rig_largest_stretch(&rig);
        rig_free(&rig);
    }
    assert_above(stretches[0], 1.1);
    assert_near(stretches[1], 1.03, 0.003);
}

static bool is_at_the_far_edge(Vec3 position)
{
    return position.y > 0.5 - 1e-6;
}

/* A curtain, hung along its top and nudged. Gives its centre, and the last frame's steps. */
static Vec3 swing_curtain(double max_step, int *steps)
{
    Rig rig = {.model = {.gravity = {0, -9.81, 0}, .solver.max_step = max_step}};
    Surface surface = sheet_surface(vec2(0.5, 0.5), 6, 6);
    rig_add_cloth(&rig, surface, REST_UV, is_at_the_far_edge)->velocity = vec3(0, 0, 0.03);
    rig_start(&rig);
    rig_run(&rig, 38);
    *steps = rig.output.report.steps;
    Vec3 centre = rig_centre_of_mass(&rig, 0);
    rig_free(&rig);
    return centre;
}

TEST(calm_cloth_takes_longer_steps_and_still_swings_in_time)
{
    int steps = 0;
    int short_steps = 0;
    Vec3 centre = swing_curtain(0, &steps);
    Vec3 exact = swing_curtain(1.0 / 480, &short_steps);
    assert_true(steps <= 2);
    assert_int_equal(short_steps, 20);
    assert_true(fabs(exact.z) > 0.003);
    assert_near(centre.z, exact.z, 0.1 * fabs(exact.z));
}

static bool is_a_near_corner(Vec3 position)
{
    return position.y < 1e-6 && fabs(position.x - 0.5) > 0.5 - 1e-6;
}

TEST(a_swing_follows_one_with_a_tenth_of_the_step_and_a_hundredth_of_the_tolerance)
{
    Rig rigs[2] = {{.model = {.gravity = GRAVITY, .air_density = 1.2}}};
    rigs[1].model = rigs[0].model;
    rigs[1].model.solver = (SolverSettings){.max_step = 1.0 / 960, .tolerance = 0.0005};
    for (int index = 0; index < 2; index++) {
        rig_add_cloth(&rigs[index], sheet_surface(vec2(1, 1), 10, 10), REST_UV, is_a_near_corner);
        rig_start(&rigs[index]);
    }
    Vec3 middle = vec3(0.5, 1, 0);
    for (int frame = 0; frame < 24; frame++) {
        rig_run(&rigs[0], 1);
        rig_run(&rigs[1], 1);
        Vec3 exact = rig_node_from(&rigs[1], 0, middle);
        assert_near(vec3_distance(rig_node_from(&rigs[0], 0, middle), exact), 0, 0.03);
    }
    assert_true(rig_node_from(&rigs[0], 0, middle).y < 0);
    rig_free(&rigs[0]);
    rig_free(&rigs[1]);
}

TEST(damping_does_not_brake_a_spin)
{
    Rig rig = {0};
    Cloth *cloth = rig_add_cloth(&rig, sheet_surface(vec2(0.4, 0.4), 4, 4), REST_UV, NULL);
    cloth->material.damping = 0.1;
    rig_start(&rig);
    const Mesh *mesh = rig.state.meshes.items;
    FOR_EACH_NODE (mesh, handle) {
        Node *node = mesh_node(mesh, handle);
        node->velocities[VELOCITY_NOW] =
            vec3_cross(vec3(0, 0, 3), vec3_sub(node->position, vec3(0.2, 0.2, 0)));
    }
    rig_run(&rig, 1);
    double energy = rig.output.report.kinetic_energy;
    rig_run(&rig, 48);
    assert_near(rig.output.report.kinetic_energy / energy, 1, 0.005);
    rig_free(&rig);
}

TEST(pins_follow_their_keys_and_let_go_on_time)
{
    Rig rig = {0};
    Cloth *cloth =
        rig_add_cloth(&rig, sheet_surface(vec2(0.3, 0.3), 3, 3), REST_UV, is_behind_the_origin);
    cloth->remesh = remesh_between(0.03, 0.2);
    PinGroup *pins = cloth->pins.items;
    assert_ok(array_push(&pins->motion.keys, (MotionKey){.time = 0}));
    assert_ok(array_push(&pins->motion.keys, (MotionKey){0.5, {-0.2, 0, 0}, {90, 0, 0}}));
    pins->until = 0.6;
    rig.model.gravity = GRAVITY;
    rig_start(&rig);
    rig_run(&rig, 14);
    Vec3 held = vec3(-0.2, 0, 0.3);
    assert_below(vec3_distance(rig_node_from(&rig, 0, vec3(0, 0.3, 0)), held), 1e-12);
    rig_run(&rig, 4);
    assert_below(rig_node_from(&rig, 0, vec3(0, 0.3, 0)).z, held.z - 0.05);
    rig_free(&rig);
}

TEST(an_unloaded_curved_shell_stays_where_it_is)
{
    Rig rig = {0};
    Surface surface = sheet_surface(vec2(0.4, 0.4), 10, 10);
    for (int index = 0; index < surface.positions.count; index++) {
        Vec3 *position = &surface.positions.items[index];
        position->z = 0.04 * sin(20 * position->x) * cos(12 * position->y);
    }
    rig_add_cloth(&rig, surface, REST_SHAPE, NULL)->remesh = remesh_between(0.01, 0.1);
    rig_start(&rig);
    rig_run(&rig, 24);
    const Mesh *mesh = rig.state.meshes.items;
    FOR_EACH_VERT (mesh, handle) {
        const Vert *vert = mesh_vert(mesh, handle);
        assert_below(vec3_distance(mesh_node(mesh, vert->node)->position, vert->rest), 1e-5);
    }
    rig_free(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(free_fall_follows_the_parabola),
        cmocka_unit_test(a_sheet_that_is_let_go_between_steps_falls_from_then),
        cmocka_unit_test(a_flat_sheet_falls_through_air_as_the_closed_form_says),
        cmocka_unit_test(a_cantilever_bends_like_the_elastica_on_any_mesh),
        cmocka_unit_test(a_hanging_strip_stretches_by_its_weight_over_its_stiffness),
        cmocka_unit_test(the_strain_limit_holds_a_soft_fabric),
        cmocka_unit_test(calm_cloth_takes_longer_steps_and_still_swings_in_time),
        cmocka_unit_test(
            a_swing_follows_one_with_a_tenth_of_the_step_and_a_hundredth_of_the_tolerance),
        cmocka_unit_test(damping_does_not_brake_a_spin),
        cmocka_unit_test(pins_follow_their_keys_and_let_go_on_time),
        cmocka_unit_test(an_unloaded_curved_shell_stays_where_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
