#include "cloth/remeshing/remesh_interval.h"
#include "tests/simulation/stage.h"
#include "tests/support/check.h"

/* Of a sheet that travels along x at `speed`, in a zigzag of this slope. */
static int interval_of(int frame, double speed, double slope, double tear_strain)
{
    Stage stage = {0};
    stage_add_cloth(&stage, stage_sheet(1, 1, 4, 4), REST_UV, NULL);
    stage.model.fps = 24;
    stage.model.cloths.items[0].remesh =
        (RemeshSettings){.mode = REMESH_DYNAMIC, .min_edge = 0.01, .max_angle = 0.3};
    stage.model.cloths.items[0].material.tear_strain = tear_strain;
    stage_open(&stage, NULL);
    stage.state.frame = frame;
    const Mesh *mesh = &stage.state.meshes.items[0];
    FOR_EACH_NODE (mesh, handle) {
        Node *node = mesh_node(mesh, handle);
        node->position.z = slope * fabs(remainder(node->position.x, 0.5));
        node->velocities[VELOCITY_NOW] = vec3(speed, 0, 0);
    }
    int frames = 0;
    assert_ok(remesh_interval(&stage.world, &stage.state, &frames));
    stage_free(&stage);
    return frames;
}

TEST(slow_cloth_keeps_its_mesh)
{
    assert_int_equal(interval_of(100, 0, 0, 0), 16);
    assert_int_equal(interval_of(100, 0.06, 0, 0), 8);
}

TEST(fast_cloth_keeps_it_for_two_frames_unless_it_is_too_coarse_or_can_tear)
{
    assert_int_equal(interval_of(100, 5, 0.1, 0), 2);
    assert_int_equal(interval_of(100, 5, 0.2, 0), 1);
    assert_int_equal(interval_of(100, 5, 0, 0.5), 1);
}

TEST(cloth_that_has_just_been_let_go_does_not_count_as_still)
{
    assert_int_equal(interval_of(2, 0, 0, 0), 1);
    assert_int_equal(interval_of(6, 0, 0, 0), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slow_cloth_keeps_its_mesh),
        cmocka_unit_test(fast_cloth_keeps_it_for_two_frames_unless_it_is_too_coarse_or_can_tear),
        cmocka_unit_test(cloth_that_has_just_been_let_go_does_not_count_as_still),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
