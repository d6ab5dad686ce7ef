/* Which panels mending joins. A rectangle's outline and area are known whatever it is cut into. */
#include "base/text/text.h"
#include "mesh/io/obj/obj.h"
#include "mesh/mending/mend.h"
#include "mesh/surface/sides.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

typedef struct Sketch {
    CharArray text;
    int positions;
} Sketch;

typedef struct Grid {
    Vec3 origin, u, v;
    int columns, rows;
    double bulge; /* along z, and twisted, so that a quad's two diagonals differ */
    int turn;     /* the corner that each quad starts at */
} Grid;

static Grid flat(double x, double y, double width, double length, int columns, int rows)
{
    return (Grid){{x, y, 0}, {width, 0, 0}, {0, length, 0}, columns, rows, 0, 0};
}

static void add_point(Sketch *sketch, Vec3 point)
{
    assert_ok(text_format(&sketch->text, "v %.7f %.7f %.7f\n", point.x, point.y, point.z));
    sketch->positions++;
}

static void add_grid(Sketch *sketch, Grid grid)
{
    int first = sketch->positions + 1;
    int stride = grid.columns + 1;
    for (int at = 0; at < stride * (grid.rows + 1); at++) {
        int row = at / stride;
        double u = (double)(at % stride) / grid.columns;
        double v = (double)row / grid.rows;
        Vec3 point = vec3_add_scaled(vec3_add_scaled(grid.origin, grid.u, u), grid.v, v);
        add_point(sketch, vec3_add(point, vec3(0, 0, grid.bulge * u * v)));
    }
    for (int cell = 0; cell < grid.columns * grid.rows; cell++) {
        int low = first + cell + cell / grid.columns;
        int at[4] = {low, low + 1, low + stride + 1, low + stride};
        assert_ok(text_format(&sketch->text, "f %d %d %d %d\n", at[grid.turn],
                              at[(grid.turn + 1) % 4], at[(grid.turn + 2) % 4],
                              at[(grid.turn + 3) % 4]));
    }
}

static Sketch sketch_of(const char *text)
{
    Sketch sketch = {0};
    assert_ok(text_append(&sketch.text, text));
    return sketch;
}

typedef struct Outcome {
    double area;
    double outline;
    int positions;
    int warnings;
    int position_of[256];
} Outcome;

/* Frees the sketch. */
static Outcome mend_with(Sketch *sketch, MendOptions options)
{
    ObjFile file = {0};
    Mended mended = {0};
    WarningArray warnings = {0};
    KeyedArray sides = {0};
    Error error;
    assert_ok(obj_parse(sketch->text.items, "a.obj", &file, &error));
    options.polygons = &file.polygons;
    assert_ok(surface_mend(&file.surface, options, "a.obj", &mended, &warnings, &error));
    const Surface *surface = &mended.surface;
    Outcome outcome = {surface_area(surface), 0, surface->positions.count, warnings.count, {0}};
    assert_ok(sort_sides(surface, &sides));
    for (int first = 0, end = 0; first < sides.count; first = end) {
        int side = sides.items[first].value;
        end = keyed_run_end(&sides, first);
        assert_in_range(end - first, 1, 2);
        outcome.outline += (end - first == 1) * vec3_distance(side_position(surface, side, 0),
                                                              side_position(surface, side, 1));
    }
    assert_int_equal(mended.position_of.count, file.surface.positions.count);
    for (int input = 0; input < mended.position_of.count; input++) {
        int position = mended.position_of.items[input];
        outcome.position_of[input % 256] = position;
        if (position != NO_POSITION) { /* of a face without area */
            Vec3 own = file.surface.positions.items[input];
            assert_near(vec3_distance(surface->positions.items[position], own), 0, 1e-6);
        }
    }
    array_free(&sketch->text, &warnings, &sides);
    mended_free(&mended);
    obj_file_free(&file);
    *sketch = (Sketch){0};
    return outcome;
}

static Outcome assert_mends_to(Sketch *sketch, double area, double outline, int warnings)
{
    Outcome outcome = mend_with(sketch, (MendOptions){0});
    assert_near(outcome.area, area, 1e-5);
    assert_near(outcome.outline, outline, 1e-5);
    assert_int_equal(outcome.warnings, warnings);
    return outcome;
}

TEST(a_patchwork_is_one_sheet_however_its_panels_are_divided)
{
    Random random = {1};
    for (int trial = 0; trial < 200; trial++) {
        Sketch sketch = {0};
        for (int row = 0; row < 3; row++) {
            int panels = 1 + random_index(&random, 4);
            for (int panel = 0; panel < panels; panel++) {
                Grid grid = flat((double)panel / panels, row / 3.0, 1.0 / panels, 1 / 3.0,
                                 1 + random_index(&random, 5), 1 + random_index(&random, 5));
                grid.turn = random_index(&random, 4);
                add_grid(&sketch, grid);
            }
        }
        assert_mends_to(&sketch, 1, 4, 0);
    }
}

TEST(panels_join_with_no_vertex_in_common_and_round_a_corner)
{
    Sketch sketch = {0};
    add_grid(&sketch, flat(0, 0, 1, 1, 1, 1));
    add_grid(&sketch, flat(1, 0.25, 1, 1, 1, 1));
    assert_mends_to(&sketch, 2, 6.5, 0);
    add_grid(&sketch, flat(0, 0, 1, 1, 2, 2));
    add_grid(&sketch, (Grid){{1, 0, 0}, {-cos(0.1), 0, sin(0.1)}, {0, 1, 0}, 2, 2, 0, 0});
    assert_mends_to(&sketch, 2, 6, 0);
}

TEST(a_gap_a_shared_corner_or_the_option_keeps_panels_apart)
{
    Sketch sketch = {0};
    add_grid(&sketch, flat(0, 0, 1, 1, 1, 1));
    add_grid(&sketch, flat(1.0001, 0, 1, 0.5, 1, 1));
    add_grid(&sketch, flat(-1, -1, 1, 1, 1, 1));
    assert_int_equal(assert_mends_to(&sketch, 2.5, 11, 0).positions, 12);
    add_grid(&sketch, flat(0, 0, 1, 1, 1, 1));
    add_grid(&sketch, flat(1, 0, 1, 1, 1, 1));
    assert_int_equal(mend_with(&sketch, (MendOptions){.keeps_apart = true}).positions, 8);
}

TEST(layers_stay_apart_and_each_keeps_its_own_panels)
{
    for (int layers = 2; layers < 13; layers += 5) {
        Sketch sketch = {0};
        for (int panel = 0; panel < 2 * layers; panel++) {
            add_grid(&sketch, flat(panel % 2, 0, 1, 1, 2, 2));
        }
        Outcome outcome = assert_mends_to(&sketch, 2 * layers, 6 * layers, 0);
        assert_int_equal(outcome.positions, 15 * layers);
        for (int first = 0; first < 18 * layers; first += 18) {
            assert_int_equal(outcome.position_of[first + 2], outcome.position_of[first + 9]);
        }
    }
}

TEST(curved_layers_stay_apart_though_their_facets_differ)
{
    Sketch sketch = {0};
    for (int layer = 0; layer < 2; layer++) {
        add_grid(&sketch, (Grid){{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, 3, 3, 0.5, layer});
    }
    assert_int_equal(mend_with(&sketch, (MendOptions){0}).positions, 32);
}

TEST(a_pocket_stays_off_the_shirt_and_out_of_its_seam)
{
    Sketch sketch = {0};
    add_grid(&sketch, flat(0.5, 0, 0.5, 0.5, 2, 2));
    add_grid(&sketch, flat(0, 0, 1, 1, 4, 4));
    add_grid(&sketch, flat(1, 0, 1, 1, 4, 4));
    Outcome outcome = assert_mends_to(&sketch, 2.25, 8, 0);
    assert_int_equal(outcome.positions, 9 + 45);
    assert_int_equal(outcome.position_of[9 + 4], outcome.position_of[9 + 25]);
}

TEST(of_three_panels_at_an_edge_the_flattest_two_join)
{
    Sketch sketch = {0};
    add_grid(&sketch, (Grid){{1, 0, 0}, {0, 0, 2}, {0, 1, 0}, 1, 2, 0, 0});
    add_grid(&sketch, flat(0, 0, 1, 1, 1, 2));
    add_grid(&sketch, flat(1, 0, 1, 1, 1, 2));
    Outcome outcome = assert_mends_to(&sketch, 4, 12, 0);
    assert_int_equal(outcome.position_of[7], outcome.position_of[12]);
}

TEST(threads_keep_the_seam_that_they_are_to_close)
{
    Sketch sketch = {0};
    add_grid(&sketch, flat(0, 0, 1, 1, 1, 2));
    add_grid(&sketch, flat(1, 0, 1, 1, 1, 2));
    assert_ok(text_append(&sketch.text, "l 2 7\nl 6 11\n"));
    assert_mends_to(&sketch, 2, 8, 0);
}

#define SLIT_SQUARE "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nv 1 1 0\nv 0 0 0\nvt 0 0\nvt 1 1\n"

TEST(a_slit_stays_open_unless_it_is_a_uv_seam)
{
    Sketch sketch = sketch_of(SLIT_SQUARE "f 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 6 5\n");
    assert_mends_to(&sketch, 4, 8 + 2 * sqrt(2), 0);
    sketch = sketch_of(SLIT_SQUARE "f 1/2 2/1 5/1\nf 2 3 5\nf 3 4 5\nf 4 6 5\n");
    assert_mends_to(&sketch, 4, 8, 0);
}

TEST(a_tube_closes_where_it_meets_itself)
{
    Sketch sketch = sketch_of("v 0 0 0\nv 0 0 1\nv 3 0 0\nv 3 0 1\nv 0 4 0\nv 0 4 1\nv 0 0 0\n"
                              "v 0 0 1\nf 1 3 4 2\nf 3 5 6 4\nf 5 7 8 6\n");
    assert_mends_to(&sketch, 12, 24, 0);
}

static void add_loose_triangle(Sketch *sketch, const Vec3 corners[3])
{
    for (int corner = 0; corner < 3; corner++) {
        add_point(sketch, corners[corner]);
    }
    assert_ok(text_append(&sketch->text, "f -3 -2 -1\n"));
}

TEST(loose_triangles_hold_together_past_a_doubled_one_and_slivers)
{
    const Vec3 a = {0, 0, 0};
    const Vec3 b = {1, 0, 0};
    const Vec3 c = {1, 1, 0};
    const Vec3 d = {0, 1, 0};
    const Vec3 middle = {0.5, 0.5, 0};
    const Vec3 triangles[][3] = {{a, b, c},      {c, b, a},      {a, c, middle},
                                 {a, middle, d}, {middle, d, d}, {middle, c, d}};
    int count = ARRAY_LENGTH(triangles);
    for (int first = 0; first < count; first++) {
        Sketch sketch = {0};
        for (int index = 0; index < count; index++) {
            add_loose_triangle(&sketch, triangles[(first + index) % count]);
        }
        Outcome outcome = mend_with(&sketch, (MendOptions){0});
        assert_near(outcome.area, 1, 1e-9);
        assert_near(outcome.outline, 4, 1e-9);
    }
}

TEST(a_polygon_that_is_there_twice_is_one_from_any_corner_and_either_way)
{
    for (int order = 0; order < 12; order++) {
        Sketch sketch = sketch_of("v 0 0 0\nv 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\n"
                                  "f 1 2 3 4 5 6\nf");
        for (int corner = 0; corner < 6; corner++) {
            int place = (order + (order < 6 ? corner : 5 - corner)) % 6;
            assert_ok(text_format(&sketch.text, " %d", 1 + place));
        }
        assert_int_equal(assert_mends_to(&sketch, 3, 8, 1).positions, 6);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_patchwork_is_one_sheet_however_its_panels_are_divided),
        cmocka_unit_test(panels_join_with_no_vertex_in_common_and_round_a_corner),
        cmocka_unit_test(a_gap_a_shared_corner_or_the_option_keeps_panels_apart),
        cmocka_unit_test(layers_stay_apart_and_each_keeps_its_own_panels),
        cmocka_unit_test(curved_layers_stay_apart_though_their_facets_differ),
        cmocka_unit_test(a_pocket_stays_off_the_shirt_and_out_of_its_seam),
        cmocka_unit_test(of_three_panels_at_an_edge_the_flattest_two_join),
        cmocka_unit_test(threads_keep_the_seam_that_they_are_to_close),
        cmocka_unit_test(a_slit_stays_open_unless_it_is_a_uv_seam),
        cmocka_unit_test(a_tube_closes_where_it_meets_itself),
        cmocka_unit_test(loose_triangles_hold_together_past_a_doubled_one_and_slivers),
        cmocka_unit_test(a_polygon_that_is_there_twice_is_one_from_any_corner_and_either_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
