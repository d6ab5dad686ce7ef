#include "tests/simulation/audit.h"
#include "tests/support/check.h"

static const double SIDE = 0.4;

static bool is_on_frame(Vec3 position)
{
    return larger(fabs(position.x - SIDE / 2), fabs(position.y - SIDE / 2)) > SIDE / 2 - 1e-9;
}

/* The ball is through the sheet after 8 frames. */
static Cloth *add_ball_and_sheet(Rig *rig, int cells)
{
    Cloth *cloth =
        rig_add_cloth(rig, sheet_surface(vec2(SIDE, SIDE), cells, cells), REST_UV, is_on_frame);
    cloth->material.tear_strain = 0.2;
    Surface ball = ball_surface(0.06, 6);
    surface_place(&ball, vec3(0, 0, 0), vec3(0.21, 0.19, -0.07));
    Motion *motion = &rig_add_collider(rig, ball, 0.3)->motion;
    assert_ok(array_push(&motion->keys, (MotionKey){0}));
    assert_ok(array_push(&motion->keys, (MotionKey){.time = 1, .translate = {0, 0, 1}}));
    return cloth;
}

static void make_adaptive_scene(Rig *rig)
{
    add_ball_and_sheet(rig, 4)->remesh = remesh_between(0.025, 0.1);
}

static void make_fixed_scene(Rig *rig)
{
    add_ball_and_sheet(rig, 12);
}

static double highest_node(const Mesh *mesh)
{
    double highest = 0;
    FOR_EACH_NODE (mesh, node) {
        highest = larger(mesh_node(mesh, node)->position.z, highest);
    }
    return highest;
}

static void assert_ball_goes_through(void (*make_scene)(Rig *rig))
{
    Rig rig = {0};
    make_scene(&rig);
    rig_start(&rig);
    Audit audit = rig_run_audited(&rig, 10);
    assert_int_equal(audit.crossings, 0);
    assert_int_equal(audit.faults, 0);
    assert_int_equal(rig.warnings.count, 0);
    assert_below(highest_node(&rig.state.meshes.items[0]), 10.0 / 24 - 0.07 - 0.06);
    assert_below(rig_largest_stretch(&rig), 1.2);
    assert_in_range(rig.output.report.islands, 1, 3);
    rig_free(&rig);
}

TEST(a_ball_goes_through_an_adaptive_sheet_and_nothing_crosses)
{
    assert_ball_goes_through(make_adaptive_scene);
}

TEST(a_ball_goes_through_a_sheet_that_is_not_remeshed_and_nothing_crosses)
{
    assert_ball_goes_through(make_fixed_scene);
}

TEST(frames_of_a_tear_depend_on_the_state_alone)
{
    assert_frames_are_pure(make_adaptive_scene, 8);
}

TEST(a_threshold_that_is_never_reached_changes_nothing)
{
    Rig rigs[2] = {0};
    for (int i = 0; i < 2; i++) {
        make_adaptive_scene(&rigs[i]);
        rigs[i].model.cloths.items[0].material.tear_strain = 5 * i;
        rig_start(&rigs[i]);
        rig_run(&rigs[i], 4);
    }
    assert_above(rig_largest_stretch(&rigs[0]), 1.2);
    assert_same_states(&rigs[0].state, &rigs[1].state);
    rig_free(&rigs[0]);
    rig_free(&rigs[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_goes_through_an_adaptive_sheet_and_nothing_crosses),
        cmocka_unit_test(a_ball_goes_through_a_sheet_that_is_not_remeshed_and_nothing_crosses),
        cmocka_unit_test(frames_of_a_tear_depend_on_the_state_alone),
        cmocka_unit_test(a_threshold_that_is_never_reached_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
