#include "model/packed.h"
#include "tests/simulation/rig.h"
#include "tests/support/check.h"

static bool is_on_the_pole(Vec3 position)
{
    return position.x < 1e-6 && (position.z < 1e-6 || position.z > 0.4 - 1e-6);
}

static void add_flag(Rig *rig)
{
    rig->model = (Model){.gravity = {0, 0, -9.81}, .wind = {4, 1, 0}, .air_density = 1.2};
    Surface surface = sheet_surface(vec2(0.6, 0.4), 3, 2);
    surface_place(&surface, vec3(90, 0, 0), vec3(0, 0, 0));
    rig_add_cloth(rig, surface, REST_UV, is_on_the_pole)->remesh = remesh_between(0.015, 0.2);
}

TEST(a_frame_depends_on_the_state_alone_at_any_thread_count)
{
    assert_frames_are_pure(add_flag, 16);
}

static bool is_at_the_top(Vec3 position)
{
    return position.z > 0.4 - 1e-6;
}

/* Without air, a steady motion is as good as none. */
TEST(cloth_that_is_carried_along_takes_long_steps_and_keeps_up)
{
    Rig rig = {.model = {.gravity = {0, 0, -9.81}}};
    Surface surface = sheet_surface(vec2(0.4, 0.4), 8, 8);
    surface_place(&surface, vec3(90, 0, 0), vec3(0, 0, 0));
    Cloth *cloth = rig_add_cloth(&rig, surface, REST_UV, is_at_the_top);
    cloth->velocity = vec3(2, 0, 0);
    Motion *motion = &cloth->pins.items[0].motion;
    assert_ok(array_push(&motion->keys, (MotionKey){0}));
    assert_ok(array_push(&motion->keys, (MotionKey){.time = 2, .translate = {4, 0, 0}}));
    rig_start(&rig);
    rig_run(&rig, 24);
    assert_int_equal(rig.output.report.steps, 2);
    assert_below(vec3_distance(rig_node_from(&rig, 0, vec3(0, 0, 0)), vec3(2, 0, 0)), 0.001);
    rig_free(&rig);
}

static Status cancel_halfway(void *context, double share, const Vec3 *positions)
{
    (void)context;
    (void)positions;
    return share > 0.4 ? STATUS_CANCELLED : STATUS_OK;
}

TEST(a_cancelled_frame_changes_nothing)
{
    Rig rigs[2] = {0};
    for (int index = 0; index < 2; index++) {
        add_flag(&rigs[index]);
        rig_start(&rigs[index]);
        rig_run(&rigs[index], 3);
    }
    FrameOutput cancelling = rigs[0].output;
    cancelling.watcher.step_done = cancel_halfway;
    assert_int_equal(simulation_advance(rigs[0].simulation, &rigs[0].state, &cancelling),
                     STATUS_CANCELLED);
    for (int index = 0; index < 2; index++) {
        rig_run(&rigs[index], 2);
    }
    assert_same_states(&rigs[0].state, &rigs[1].state);
    rig_free(&rigs[0]);
    rig_free(&rigs[1]);
}

typedef struct Totals {
    double mass;
    double speed; /* the sum of m |v| */
    Vec3 momentum;
} Totals;

static Totals totals_of(const Rig *rig, const State *state)
{
    Packed packed = rig_pack(rig, state);
    Totals totals = {0};
    for (int node = 0; node < packed.masses.count; node++) {
        Vec3 velocity = packed.velocities[VELOCITY_NOW].items[node];
        totals.mass += packed.masses.items[node];
        totals.speed += packed.masses.items[node] * vec3_length(velocity);
        totals.momentum = vec3_add_scaled(totals.momentum, velocity, packed.masses.items[node]);
    }
    packed_free(&packed);
    return totals;
}

TEST(a_remesh_keeps_the_mass_and_momentum_of_a_curved_cloth)
{
    Rig rig = {.model = {.gravity = {0, 0, -9.81}, .wind = {3, 0, 2}, .air_density = 1.2}};
    Surface surface = sheet_surface(vec2(0.4, 0.4), 12, 12);
    for (int index = 0; index < surface.positions.count; index++) {
        Vec3 *position = &surface.positions.items[index];
        position->z = 0.05 * sin(12 * position->x) * position->y / 0.4;
    }
    Cloth *cloth = rig_add_cloth(&rig, surface, REST_SHAPE, NULL);
    cloth->remesh = remesh_between(0.015, 0.1);
    rig_start(&rig);
    Remesher *remesher = NULL;
    assert_ok(remesher_create(&remesher));
    int changes = 0;
    for (int frame = 0; frame < 10; frame++) {
        rig_run(&rig, 1);
        Totals before = totals_of(&rig, &rig.state);
        RemeshJob job = {.mesh = rig.state.meshes.items,
                         .reference = cloth->reference,
                         .settings =
                             remesh_between(frame % 2 ? 0.01 : 0.05, frame % 2 ? 0.03 : 0.2)};
        assert_ok(remesh_adapt(remesher, &job, &rig.error));
        Totals after = totals_of(&rig, &rig.state);
        changes += job.mesh->faces.count != rig.output.report.faces;
        assert_near(after.mass / before.mass, 1, 1e-9);
        assert_below(vec3_distance(after.momentum, before.momentum), 1e-6 * before.speed);
    }
    assert_in_range(changes, 5, 10);
    remesher_free(remesher);
    rig_free(&rig);
}

TEST(forces_beyond_a_float_are_an_error_that_keeps_the_last_frame)
{
    Rig rig = {0};
    add_flag(&rig);
    rig.model.gravity.z = -1e60;
    rig_start(&rig);
    assert_int_equal(simulation_advance(rig.simulation, &rig.state, &rig.output), STATUS_FAILED);
    assert_int_equal(rig.state.frame, 0);
    assert_true(vec3_is_finite(rig_centre_of_mass(&rig, 0)));
    rig_free(&rig);
}

TEST(both_devices_swing_a_flag_alike)
{
    Vec3 corners[2];
    const char *devices[] = {"opencl", "cpu"};
    for (int index = 0; index < 2; index++) {
        Rig rig = {0};
        add_flag(&rig);
        rig.model.cloths.items[0].remesh.mode = REMESH_STATIC;
        rig.model.cloths.items[0].remesh.min_edge = 0.06;
        rig_open(&rig, devices[index], 1);
        rig_start(&rig);
        rig_run(&rig, 4);
        corners[index] = rig_node_from(&rig, 0, vec3(0.6, 0, 0.4));
        rig_free(&rig);
    }
    assert_above(vec3_distance(corners[0], vec3(0.6, 0, 0.4)), 0.02);
    assert_below(vec3_distance(corners[0], corners[1]), 0.002);
}

TEST(positions_that_are_not_finite_are_an_error_with_its_own_words)
{
    Rig rig = {0};
    add_flag(&rig);
    rig.model.cloths.items[0].remesh.mode = REMESH_OFF;
    rig_start(&rig);
    error_write(rig.output.error, "an earlier failure");
    rig_run(&rig, 1);
    assert_string_equal(rig.output.error->message, "an earlier failure");
    Mesh *mesh = rig.state.meshes.items;
    FOR_EACH_NODE (mesh, node) {
        mesh_node(mesh, node)->position.y = NAN;
    }
    assert_int_equal(simulation_advance(rig.simulation, &rig.state, &rig.output), STATUS_FAILED);
    assert_string_equal(rig.output.error->message, "frame 2: positions are not finite");
    rig_free(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_depends_on_the_state_alone_at_any_thread_count),
        cmocka_unit_test(cloth_that_is_carried_along_takes_long_steps_and_keeps_up),
        cmocka_unit_test(a_cancelled_frame_changes_nothing),
        cmocka_unit_test(a_remesh_keeps_the_mass_and_momentum_of_a_curved_cloth),
        cmocka_unit_test(forces_beyond_a_float_are_an_error_that_keeps_the_last_frame),
        cmocka_unit_test(positions_that_are_not_finite_are_an_error_with_its_own_words),
        cmocka_unit_test(both_devices_swing_a_flag_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
