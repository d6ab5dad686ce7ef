#include "contact/detector.h"
#include "contact/geometry/surface_query.h"
#include "tests/simulation/stage.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

static void open_on(Stage *stage, Surface collider, SurfaceQuery *query)
{
    stage_add_cloth(stage, stage_sheet(0.1, 0.1, 1, 1), REST_SHAPE, NULL);
    stage_add_collider(stage, collider);
    stage_open(stage, NULL);
    const Surfaces *surfaces = &stage->detector->surfaces;
    assert_ok(surface_query_set(query, surfaces, 1, surfaces->objects.items[1].shape.items));
}

TEST(the_way_out_of_a_box_is_through_its_nearest_side)
{
    Stage stage = {0};
    SurfaceQuery query = {0};
    open_on(&stage, box_surface(vec3(2, 2, 2)), &query);
    Random random = {1};
    for (int trial = 0; trial < 200; trial++) {
        Vec3 point = random_vec3(&random, 1.3);
        double depth = 1 - largest_part(vec3_max(point, vec3_scale(point, -1)));
        assert_near(surface_query_winding(&query, point), depth > 0, 1e-9);
        assert_int_equal(surface_query_encloses(&query, point), depth > 0);
        Contact exit;
        if (depth > 0) {
            assert_true(surface_query_nearest(&query, point, true, &exit));
            assert_near(exit.distance, -depth, 1e-12);
            assert_near(vec3_dot(exit.normal, point), 1 - depth, 1e-9);
        }
    }
    surface_query_free(&query);
    stage_free(&stage);
}

TEST(the_winding_number_counts_the_balls_that_a_point_is_in)
{
    Surface both = ball_surface(1, 24);
    int points = both.positions.count;
    int faces = both.faces.count;
    for (int point = 0; point < points; point++) {
        Vec3 copy = vec3_add(both.positions.items[point], vec3(1, 0, 0));
        assert_ok(array_push(&both.positions, copy));
    }
    for (int face = 0; face < faces; face++) {
        const int *corners = both.faces.items[face].corners;
        Triangle copy = {{corners[0] + points, corners[1] + points, corners[2] + points}};
        assert_ok(array_push(&both.faces, copy));
    }
    Stage stage = {0};
    SurfaceQuery query = {0};
    open_on(&stage, both, &query);
    Random random = {2};
    for (int trial = 0; trial < 300; trial++) {
        Vec3 point = vec3_add(random_vec3(&random, 1.2), vec3(0.5, 0, 0));
        double radii[2] = {vec3_length(point), vec3_distance(point, vec3(1, 0, 0))};
        if (fabs(radii[0] - 1) > 0.01 && fabs(radii[1] - 1) > 0.01) {
            assert_near(surface_query_winding(&query, point), (radii[0] < 1) + (radii[1] < 1),
                        0.05);
        }
    }
    surface_query_free(&query);
    stage_free(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_way_out_of_a_box_is_through_its_nearest_side),
        cmocka_unit_test(the_winding_number_counts_the_balls_that_a_point_is_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
