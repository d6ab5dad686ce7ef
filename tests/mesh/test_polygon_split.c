#include "mesh/surface/polygon_split.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

enum {
    MOST_CORNERS = 64
};

/* Lays the outline in a slanted plane far from the origin, and tries each corner as the first. If
 * no face is inverted, their areas add up to that of the shoelace formula. */
static void assert_covers(const Vec2 *outline, int size)
{
    Vec3 positions[MOST_CORNERS];
    double area = 0;
    for (int corner = 0; corner < size; corner++) {
        Vec2 point = outline[corner];
        positions[corner] = vec3(8000 + 0.6 * point.x, -6000 + point.y, 0.8 * point.x);
        area += vec2_cross(point, outline[(corner + 1) % size]) / 2;
    }
    PolygonSplit split = {0};
    for (int first = 0; first < size; first++) {
        int corners[MOST_CORNERS];
        for (int corner = 0; corner < size; corner++) {
            corners[corner] = (first + corner) % size;
        }
        assert_ok(polygon_split(&split, positions, corners, size));
        assert_int_equal(split.faces.count, size - 2);
        double sum = 0;
        for (int face = 0; face < size - 2; face++) {
            const int *at = split.faces.items[face].corners;
            sum += triangle_area(positions[corners[at[0]]], positions[corners[at[1]]],
                                 positions[corners[at[2]]]);
        }
        assert_near(sum, fabs(area), 1e-8);
    }
    polygon_split_free(&split);
}

TEST(a_concave_quad_is_a_fan_only_where_that_inverts_nothing)
{
    const Vec3 dart[] = {{0, 0, 0}, {2, -1, 0}, {1, 0, 0}, {2, 1, 0}};
    const Triangle fan[] = {{{0, 1, 2}}, {{0, 2, 3}}};
    PolygonSplit split = {0};
    assert_ok(polygon_split(&split, dart, (int[]){0, 1, 2, 3}, 4));
    assert_memory_equal(split.faces.items, fan, sizeof fan);
    assert_ok(polygon_split(&split, dart, (int[]){1, 2, 3, 0}, 4));
    assert_memory_not_equal(split.faces.items, fan, sizeof fan);
    polygon_split_free(&split);
}

TEST(random_stars_are_covered_exactly)
{
    Random random = {1};
    for (int trial = 0; trial < 200; trial++) {
        Vec2 outline[MOST_CORNERS];
        int size = 4 + random_index(&random, 30);
        for (int corner = 0; corner < size; corner++) {
            double angle = (trial % 2 ? 2 : -2) * PI * corner / size;
            outline[corner] =
                vec2_scale(vec2(cos(angle), sin(angle)), random_between(&random, 0.05, 1));
        }
        assert_covers(outline, size);
    }
}

TEST(a_comb_with_corners_in_line_is_covered_exactly)
{
    const Vec2 comb[] = {{0, 0}, {1, 0}, {2, 0}, {3, 0}, {5, 0}, {5, 2}, {4, 2}, {4, 1},
                         {3, 1}, {3, 2}, {2, 2}, {2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}};
    assert_covers(comb, ARRAY_LENGTH(comb));
}

TEST(a_hole_on_a_bridge_stays_open)
{
    const Vec2 frame[] = {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0},
                          {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}};
    assert_covers(frame, ARRAY_LENGTH(frame));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_concave_quad_is_a_fan_only_where_that_inverts_nothing),
        cmocka_unit_test(random_stars_are_covered_exactly),
        cmocka_unit_test(a_comb_with_corners_in_line_is_covered_exactly),
        cmocka_unit_test(a_hole_on_a_bridge_stays_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
