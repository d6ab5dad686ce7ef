#include "cloth/remeshing/obstacle_sizing.h"
#include "tests/simulation/stage.h"
#include "tests/support/check.h"

static const Vec3 NO_TURN = {0, 0, 0};
static const Vec3 ALONG_U = {1, 0, 0};
static const Vec3 ALONG_V = {0, 1, 0};

/* The shortest edges that any face asks for along u and along v. Frees the stage. */
static Vec2 finest_edges(Stage *stage)
{
    stage_open(stage, NULL);
    ObstacleSizer *sizer = NULL;
    const Sym3 *sizing = NULL;
    assert_ok(obstacle_sizer_create(&stage->world, &sizer));
    assert_ok(obstacle_sizing(sizer, &stage->state, 0, 1, &sizing));
    Vec2 most = {0};
    for (int face = 0; sizing && face < stage->state.meshes.items[0].faces.count; face++) {
        most.x = larger(sym3_quadratic(sizing[face], ALONG_U), most.x);
        most.y = larger(sym3_quadratic(sizing[face], ALONG_V), most.y);
    }
    obstacle_sizer_free(sizer);
    stage_free(stage);
    return vec2(1 / sqrt(most.x), 1 / sqrt(most.y));
}

static void add_sheet(Stage *stage, Vec3 degrees, Vec3 centre)
{
    stage_add_cloth(stage, stage_moved(stage_sheet(0.2, 0.2, 3, 3), degrees, centre), REST_UV,
                    NULL);
}

TEST(cloth_on_flat_colliders_stays_coarse)
{
    Stage stage = {0};
    add_sheet(&stage, NO_TURN, vec3(0, 0, 0.502));
    stage_add_collider(&stage, box_surface(vec3(1, 1, 1)));
    stage_add_collider(&stage, stage_moved(stage_sheet(1, 1, 50, 50), NO_TURN, vec3(0, 0, 0.5)));
    stage_add_plane(&stage, vec3(0, 0, 0.5), vec3(0, 0, 1));
    Vec2 finest = finest_edges(&stage);
    assert_true(finest.x > 1 && finest.y > 1);
}

TEST(a_sharp_edge_refines_across_itself_alone_in_rest_space)
{
    Stage stage = {0};
    add_sheet(&stage, vec3(0, 0, 90), vec3(0.51, 0, 0.502));
    stage_add_collider(&stage, box_surface(vec3(1, 1, 1)));
    Vec2 finest = finest_edges(&stage);
    assert_near(finest.y, 0.01, 0.0005);
    assert_true(finest.x > 1);
}

TEST(a_ball_asks_for_edges_that_turn_by_a_few_times_the_largest_angle)
{
    Stage stage = {0};
    add_sheet(&stage, NO_TURN, vec3(0, 0, 0.252));
    stage_add_collider(&stage,
                       stage_moved(ball_surface(0.25, 40), vec3(-90, 90, 0), vec3(0, 0, 0)));
    Vec2 finest = finest_edges(&stage);
    double wanted = 0.25 * 2.5 * radians(17);
    assert_near(finest.x, 0.8 * wanted, 0.3 * wanted);
    assert_near(finest.y, 0.8 * wanted, 0.3 * wanted);
}

static double finest_when_closing(double cloth_speed, double collider_speed)
{
    Stage stage = {0};
    add_sheet(&stage, NO_TURN, vec3(0, 0, 0.125));
    Mesh *mesh = &stage.state.meshes.items[0];
    FOR_EACH_NODE (mesh, node) {
        mesh_node(mesh, node)->velocities[VELOCITY_NOW] = vec3(0, 0, -cloth_speed);
    }
    stage_key(stage_add_collider(&stage, box_surface(vec3(0.05, 0.05, 0.05))),
              vec3(0, 0, collider_speed), NO_TURN);
    return finest_edges(&stage).x;
}

TEST(refining_looks_a_frame_of_relative_motion_ahead)
{
    assert_near(finest_when_closing(3, 0), 0.01, 0.001);
    assert_near(finest_when_closing(0, 3), 0.01, 0.001);
    assert_true(finest_when_closing(0, 0) > 1);
    assert_true(finest_when_closing(3, -3) > 1);
    assert_true(finest_when_closing(-3, 0) > 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cloth_on_flat_colliders_stays_coarse),
        cmocka_unit_test(a_sharp_edge_refines_across_itself_alone_in_rest_space),
        cmocka_unit_test(a_ball_asks_for_edges_that_turn_by_a_few_times_the_largest_angle),
        cmocka_unit_test(refining_looks_a_frame_of_relative_motion_ahead),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
