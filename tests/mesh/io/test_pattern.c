#include <string.h>

#include "base/disjoint_sets.h"
#include "base/sort.h"
#include "base/text/text.h"
#include "mesh/io/pattern/pattern.h"
#include "mesh/io/pattern/triangulate.h"
#include "mesh/mending/mend.h"
#include "mesh/mending/problems.h"
#include "tests/support/random.h"
#include "tests/support/scratch.h"

/* Patterns are written with ' for ", in centimetres. */
#define EDGE(start, end) "{'endpoints': [" #start "," #end "]}"
#define CURVED(start, end, curve) "{'endpoints': [" #start "," #end "], 'curvature': " curve "}"
#define SHAPE(vertices, edges) "'vertices': [" vertices "], 'edges': [" edges "]"
#define FOUR_EDGES EDGE(0, 1) "," EDGE(1, 2) "," EDGE(2, 3) "," EDGE(3, 0)
#define FIVE_EDGES EDGE(0, 1) "," EDGE(1, 2) "," EDGE(2, 3) "," EDGE(3, 4) "," EDGE(4, 0)
#define CORNERS "[0,0], [20,0], [20,20], [0,20]"
#define SQUARE SHAPE(CORNERS, FOUR_EDGES)
#define BULGING(curve)                                                                             \
    SHAPE(CORNERS, CURVED(0, 1, curve) "," EDGE(1, 2) "," EDGE(2, 3) "," EDGE(3, 0))
#define SIDE(panel, edge) "{'panel': '" #panel "', 'edge': " #edge "}"
#define STITCH(a, a_edge, b, b_edge) "[" SIDE(a, a_edge) "," SIDE(b, b_edge) "]"
#define PATTERN(properties, panels, stitches)                                                      \
    "{'properties': {" properties "},\n'pattern': {'panels': {\n" panels                           \
    "},\n'stitches': [" stitches "]}}"
#define ONE(panel, stitches) PATTERN("", "'a': {" panel "}", stitches)
#define TWO(a, b, stitches)                                                                        \
    PATTERN("", "'a': {" a "}, 'b': {" b ", 'translation': [0, 0, 10]}", stitches)

static Status parse(const char *text, ObjFile *file, Error *error)
{
    CharArray json = {0};
    assert_ok(text_append(&json, text));
    for (char *quote = strchr(json.items, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    Status status = pattern_parse(json.items, "p.json", file, error);
    array_free(&json);
    return status;
}

/* A pattern as cut, and as it is once each thread's ends are one node. */
typedef struct Sewn {
    int pieces, openings, euler, threads;
    double area;
    double shortest_edge, longest_edge, smallest_angle;
    double facing; /* the area, signed by the normals' z */
    Vec3 low, high;
} Sewn;

static void add_face(const Surface *surface, int face, Sewn *sewn)
{
    Vec3 points[3];
    Vec2 uvs[3];
    for (int k = 0; k < 3; k++) {
        points[k] = surface->positions.items[surface->faces.items[face].corners[k]];
        uvs[k] = surface->uvs.items[surface->face_uvs.items[face].corners[k]];
        sewn->low = vec3_min(sewn->low, points[k]);
        sewn->high = vec3_max(sewn->high, points[k]);
    }
    for (int k = 0; k < 3; k++) {
        Vec2 side = vec2_sub(uvs[(k + 1) % 3], uvs[k]);
        Vec2 other = vec2_sub(uvs[(k + 2) % 3], uvs[k]);
        assert_near(vec2_length(side), vec3_distance(points[k], points[(k + 1) % 3]), 1e-9);
        sewn->shortest_edge = smaller(sewn->shortest_edge, vec2_length(side));
        sewn->longest_edge = larger(sewn->longest_edge, vec2_length(side));
        double angle = atan2(vec2_cross(side, other), vec2_dot(side, other));
        sewn->smallest_angle = smaller(sewn->smallest_angle, angle);
    }
    sewn->facing += triangle_cross(points[0], points[1], points[2]).z / 2;
}

/* Joins the ends of each edge that has up to `faces` faces, and counts the sets of two nodes or
 * more. */
static int count_chains(const KeyedArray *sides, int nodes, int faces)
{
    IntArray sets = {0};
    IntArray sizes = {0};
    assert_ok(sets_reset(&sets, nodes));
    assert_ok(array_resize_zeroed(&sizes, nodes));
    for (int side = 0; side < sides->count; side = keyed_run_end(sides, side)) {
        uint64_t key = sides->items[side].key;
        if (keyed_run_end(sides, side) - side <= faces) {
            sets_join(&sets, (int)(key >> 32), (int)(key & UINT32_MAX));
        }
    }
    int chains = 0;
    for (int node = 0; node < nodes; node++) {
        chains += ++sizes.items[sets_find(&sets, node)] == 2;
    }
    array_free(&sets);
    array_free(&sizes);
    return chains;
}

static void weld(const Surface *surface, Sewn *sewn)
{
    int nodes = surface->positions.count;
    IntArray welded = {0};
    KeyedArray sides = {0};
    assert_ok(sets_reset(&welded, nodes));
    for (int thread = 0; thread < surface->threads.count; thread++) {
        const int *ends = surface->threads.items[thread].ends;
        sets_join(&welded, ends[0], ends[1]);
    }
    for (int side = 0; side < 3 * surface->faces.count; side++) {
        const int *corners = surface->faces.items[side / 3].corners;
        int start = sets_find(&welded, corners[side % 3]);
        int end = sets_find(&welded, corners[(side + 1) % 3]);
        assert_int_not_equal(start, end);
        assert_ok(array_push(&sides, (Keyed){pair_key(start, end), start}));
    }
    assert_ok(sort_keyed(&sides));
    sewn->euler = surface->faces.count;
    for (int side = 0; side < sides.count; side = keyed_run_end(&sides, side)) {
        int faces = keyed_run_end(&sides, side) - side;
        bool opposed = faces == 2 && sides.items[side].value != sides.items[side + 1].value;
        assert_true(faces == 1 || opposed);
        sewn->euler--;
    }
    for (int node = 0; node < nodes; node++) {
        sewn->euler += sets_find(&welded, node) == node;
    }
    sewn->openings = count_chains(&sides, nodes, 1);
    sewn->pieces = count_chains(&sides, nodes, 2);
    array_free(&welded);
    array_free(&sides);
}

static ObjFile parsed(const char *text)
{
    ObjFile file = {0};
    Error error;
    if (parse(text, &file, &error) != STATUS_OK) {
        fail_msg("%s", error.message);
    }
    return file;
}

/* Also checks what holds of every pattern: true UVs, nothing to mend, and a clean weld. */
static Sewn sew(const char *text)
{
    ObjFile file = parsed(text);
    Sewn sewn = {.threads = file.surface.threads.count,
                 .area = surface_area(&file.surface),
                 .shortest_edge = INFINITY,
                 .smallest_angle = PI,
                 .low = vec3(INFINITY, INFINITY, INFINITY),
                 .high = vec3(-INFINITY, -INFINITY, -INFINITY)};
    for (int face = 0; face < file.surface.faces.count; face++) {
        add_face(&file.surface, face, &sewn);
    }
    assert_above(sewn.smallest_angle, 0);
    SurfaceProblems problems = {0};
    assert_ok(surface_count_problems(&file.surface, &problems));
    assert_memory_equal(&problems, &(SurfaceProblems){0}, sizeof problems);
    weld(&file.surface, &sewn);
    obj_file_free(&file);
    return sewn;
}

static void assert_sphere_with_holes(Sewn sewn, int holes)
{
    assert_int_equal(sewn.pieces, 1);
    assert_int_equal(sewn.openings, holes);
    assert_int_equal(sewn.euler, 2 - holes);
}

TEST(each_curve_adds_the_area_of_its_closed_form)
{
    const double parabola = 2.0 / 3 * 0.2 * 0.05;
    const double sixth = 0.04 * (PI / 6 - sqrt(3) / 4);
    const struct {
        const char *text;
        double added, length;
    } cases[] = {
        {ONE(BULGING("[0, 0]"), ""), 0, 1e-9},
        {ONE(BULGING("[0.5, -0.5]"), ""), parabola, 0.23},
        {ONE(BULGING("{'type': 'quadratic', 'params': [[0.3, 0.5]]}"), ""), -parabola, 0.24},
        {PATTERN("'curvature_coords': 'absolute'", "'a': {" BULGING("[10, -10]") "}", ""), parabola,
         0.23},
        {ONE(BULGING("{'type': 'cubic', 'params': [[0, -1], [1, -1]]}"), ""), 0.6 * 0.04, 0.4},
        {ONE(BULGING("{'type': 'circle', 'params': [20, 0, 1]}"), ""), sixth, 0.21},
        {ONE(BULGING("{'type': 'circle', 'params': [20, false, false]}"), ""), -sixth, 0.21},
        {ONE(BULGING("{'type': 'circle', 'params': [20, 1, 1]}"), ""), PI * 0.04 - sixth, 1.05},
        {ONE(BULGING("{'type': 'circle', 'params': [9.999, 0, 1]}"), ""), PI * 0.005, 0.32},
    };
    for (int index = 0; index < ARRAY_LENGTH(cases); index++) {
        /* A chord that strays by half a millimetre cuts off two thirds of that, on average. */
        assert_near(sew(cases[index].text).area, 0.04 + cases[index].added,
                    cases[index].length * 0.0005 * 2 / 3);
    }
}

TEST(a_panel_is_scaled_then_turned_about_x_y_and_z_then_shifted)
{
    Sewn sewn =
        sew(PATTERN("'units_in_meter': 200",
                    "'a': {'rotation': [90, 90, 180], 'translation': [200, 400, 600], " SHAPE(
                        "[0,0], [20,0], [20,40], [0,40]", FOUR_EDGES) "}",
                    ""));
    assert_near(vec3_distance(sewn.low, vec3(0.8, 2, 2.9)), 0, 1e-12);
    assert_near(vec3_distance(sewn.high, vec3(1, 2, 3)), 0, 1e-12);
}

TEST(a_normalised_panel_turns_about_the_mean_of_its_vertices)
{
    Sewn sewn =
        sew(PATTERN("'normalize_panel_translation': true",
                    "'a': {'rotation': [0, 90, 0], 'translation': [0, 0, 100], " SQUARE "}", ""));
    assert_near(vec3_distance(sewn.low, vec3(0.1, 0, 0.9)), 0, 1e-12);
    assert_near(vec3_distance(sewn.high, vec3(0.1, 0.2, 1.1)), 0, 1e-12);
}

TEST(the_right_side_is_the_one_from_which_the_loop_runs_anticlockwise)
{
    assert_near(sew(ONE(SQUARE, "")).facing, 0.04, 1e-12);
    assert_near(sew(ONE(SHAPE("[0,0], [0,20], [20,20], [20,0]", FOUR_EDGES), "")).facing, -0.04,
                1e-12);
}

TEST(warp_runs_along_y_and_panels_lie_apart)
{
    ObjFile file = parsed(TWO(SQUARE, SHAPE("[0,0], [0,20], [20,20], [20,0]", FOUR_EDGES), ""));
    const Surface *surface = &file.surface;
    for (int corner = 0; corner < 3 * surface->faces.count; corner++) {
        Vec3 point = surface->positions.items[surface->faces.items[corner / 3].corners[corner % 3]];
        Vec2 uv = surface->uvs.items[surface->face_uvs.items[corner / 3].corners[corner % 3]];
        assert_near(uv.x, point.y, 1e-12);
        assert_true(point.z == 0 ? uv.y < 0.205 : uv.y > 0.205);
    }
    obj_file_free(&file);
}

#define TALL SHAPE("[0,0], [20,0], [20,30], [0,30]", FOUR_EDGES)
#define RIGHT_WRONG(a, a_edge, b, b_edge) "[" SIDE(a, a_edge) "," SIDE(b, b_edge) ", 'right_wrong']"

TEST(threads_join_equal_fractions_of_unequal_edges)
{
    const char *const texts[] = {TWO(SQUARE, TALL, STITCH(a, 1, b, 3)),
                                 TWO(SQUARE, TALL, RIGHT_WRONG(b, 1, a, 1))};
    for (int index = 0; index < ARRAY_LENGTH(texts); index++) {
        ObjFile file = parsed(texts[index]);
        assert_int_equal(file.surface.threads.count, 7);
        for (int thread = 0; thread < 7; thread++) {
            const int *ends = file.surface.threads.items[thread].ends;
            assert_near(file.surface.positions.items[ends[0]].y / 0.2,
                        file.surface.positions.items[ends[1]].y / 0.3, 1e-9);
        }
        obj_file_free(&file);
    }
}

TEST(a_right_wrong_stitch_turns_the_lesser_panel_over)
{
    Sewn sewn = sew(TWO(SQUARE, TALL, RIGHT_WRONG(a, 1, b, 1) "," RIGHT_WRONG(a, 3, b, 3)));
    assert_sphere_with_holes(sewn, 2);
    assert_near(sewn.facing, 0.06 - 0.04, 1e-12);
}

TEST(a_dart_has_no_thread_at_its_tip)
{
    Sewn sewn =
        sew(ONE(SHAPE("[0,0], [20,0], [11,20], [10,6], [9,20]", FIVE_EDGES), STITCH(a, 2, a, 3)));
    assert_sphere_with_holes(sewn, 1);
    assert_int_equal(sewn.threads, 3);
}

TEST(a_panel_sewn_to_itself_is_a_tube)
{
    assert_sphere_with_holes(sew(ONE(SQUARE, STITCH(a, 1, a, 3))), 2);
}

TEST(a_stitch_may_name_its_panel_in_another_letter_case)
{
    assert_sphere_with_holes(sew(ONE(SQUARE, STITCH(A, 1, a, 3))), 2);
}

TEST(a_panel_keeps_a_label_that_is_known_and_passes_over_any_other)
{
    const struct {
        const char *text;
        PanelLabel label;
    } cases[] = {
        {ONE(SQUARE ", 'label': 'arm'", ""), LABEL_ARM},
        {ONE(SQUARE ", 'label': 'Leg'", ""), LABEL_LEG},
        {ONE(SQUARE ", 'label': 'body'", ""), LABEL_BODY},
        {ONE(SQUARE ", 'label': 'pocket'", ""), LABEL_NONE},
        {ONE(SQUARE ", 'label': 2", ""), LABEL_NONE},
        {ONE(SQUARE, ""), LABEL_NONE},
    };
    for (int index = 0; index < ARRAY_LENGTH(cases); index++) {
        ObjFile file = {0};
        Error error;
        assert_ok(parse(cases[index].text, &file, &error));
        assert_int_equal(file.panels.items[0].label, cases[index].label);
        obj_file_free(&file);
    }
}

TEST(no_edge_lies_along_a_thread_in_a_narrow_tube)
{
    ObjFile file =
        parsed(ONE(SHAPE("[0,0], [3,0], [3,20], [0,20]", FOUR_EDGES), STITCH(a, 1, a, 3)));
    SurfaceProblems problems = {0};
    assert_ok(surface_count_problems(&file.surface, &problems));
    assert_memory_equal(&problems, &(SurfaceProblems){0}, sizeof problems);
    assert_int_equal(file.surface.threads.count, 5);
    assert_near(surface_area(&file.surface), 0.006, 1e-12);
    obj_file_free(&file);
}

#define NICKED(width) SHAPE("[0,0], [20,0], [20,20], [" width ",20], [0,20]", FIVE_EDGES)

TEST(a_tiny_edge_is_merged_away_on_both_sides)
{
    Sewn sewn = sew(TWO(NICKED("19.9"), NICKED("0.1"), STITCH(a, 2, b, 3) "," STITCH(a, 3, b, 2)));
    assert_sphere_with_holes(sewn, 1);
    assert_above(sewn.shortest_edge, 0.01);
    assert_above(sew(ONE(NICKED("20"), "")).shortest_edge, 0.01);
}

TEST(a_tiny_seam_between_two_openings_stays)
{
    Sewn sewn = sew(TWO(NICKED("19.9"), NICKED("0.1"), STITCH(a, 2, b, 3) "," STITCH(a, 0, b, 0)));
    assert_sphere_with_holes(sewn, 2);
    assert_near(sewn.shortest_edge, 0.001, 1e-9);
}

TEST(a_pattern_of_any_size_has_its_shape_and_a_bounded_mesh)
{
#define DISC                                                                                       \
    "'a': {" SHAPE("[-1,0], [1,0]",                                                                \
                   CURVED(0, 1, "{'type': 'circle', 'params': [1, 0, 1]}") "," CURVED(             \
                       1, 0, "{'type': 'circle', 'params': [1, 0, 1]}")) "}"
    assert_near(sew(PATTERN("'units_in_meter': 1000", DISC, "")).area / 1e-6, PI, 0.05);
    Sewn large = sew(PATTERN("'units_in_meter': 0.1", DISC, ""));
    assert_near(large.area / 100, PI, 0.01);
    assert_above(large.shortest_edge, 0.05);
}

/* Corners at random distances round a point, so that the outline never crosses itself. */
static double write_star(Random *random, CharArray *text)
{
    int count = 4 + random_index(random, 20);
    double way = random_index(random, 2) ? 1 : -1;
    double radii[24] = {0};
    assert_ok(text_append(text, "{'pattern': {'panels': {'a': {'vertices': ["));
    for (int k = 0; k < count; k++) {
        double angle = way * 2 * PI * k / count;
        radii[k] = random_between(random, 10, 40);
        assert_ok(
            text_format(text, "[%.17g, %.17g],", radii[k] * cos(angle), radii[k] * sin(angle)));
    }
    assert_ok(text_append(text, "], 'edges': ["));
    double area = 0;
    for (int k = 0; k < count; k++) {
        assert_ok(text_format(text, "{'endpoints': [%d, %d]},", k, (k + 1) % count));
        area += radii[k] * radii[(k + 1) % count] * sin(2 * PI / count) / 2e4;
    }
    assert_ok(text_append(text, "]}}}}"));
    return way * area;
}

TEST(random_outlines_are_filled_exactly_and_without_slivers)
{
    Random random = {5};
    for (int trial = 0; trial < 200; trial++) {
        CharArray text = {0};
        double area = write_star(&random, &text);
        Sewn sewn = sew(text.items);
        assert_sphere_with_holes(sewn, 1);
        assert_near(sewn.area, fabs(area), 1e-12);
        assert_near(sewn.facing, area, 1e-12);
        assert_below(sewn.longest_edge, 0.1);
        /* The sharpest corner that a star can have is 10 degrees. */
        assert_below(radians(8), sewn.smallest_angle);
        array_free(&text);
    }
}

/* Slits of this width between teeth, turned so that rounding moves each edge's samples off line. */
static void add_comb(Vec2Array *points, int teeth, int samples, double slit, double angle)
{
    Vec2Array corners = {0};
    for (int tooth = 0; tooth < teeth; tooth++) {
        Vec2 three[] = {{tooth + slit, 0}, {tooth + 1, 0}, {tooth + 1 + slit / 2, 2}};
        assert_ok(array_append(&corners, three, 3));
    }
    corners.items[corners.count - 1] = vec2(teeth, 3);
    assert_ok(array_push(&corners, vec2(slit, 3)));
    for (int index = 0; index < corners.count * samples; index++) {
        Vec2 start = corners.items[index / samples];
        Vec2 along = vec2_sub(corners.items[(index / samples + 1) % corners.count], start);
        Vec2 at = vec2_add(start, vec2_scale(along, (double)(index % samples) / samples));
        assert_ok(array_push(points, vec2(at.x * cos(angle) - at.y * sin(angle),
                                          at.x * sin(angle) + at.y * cos(angle))));
    }
    array_free(&corners);
}

TEST(samples_in_line_and_thin_darts_make_no_flat_face)
{
    Random random = {3};
    for (int trial = 0; trial < 60; trial++) {
        int teeth = 1 + trial % 5;
        double slit = pow(10, -1 - trial % 4);
        Flat flat = {0};
        Error error;
        add_comb(&flat.points, teeth, trial == 4 ? 200 : 1 + trial % 13, slit,
                 random_between(&random, 0, 2 * PI));
        assert_ok(flat_triangulate(&flat, &error));
        assert_ok(flat_refine(&flat, 0.5));
        double total = 0;
        for (int face = 0; face < flat.faces.count; face++) {
            const int *corners = flat.faces.items[face].corners;
            const Vec2 *points = flat.points.items;
            double area = outline_area(
                (Vec2[]){points[corners[0]], points[corners[1]], points[corners[2]]}, 3);
            assert_above(area, 1e-6);
            total += area;
        }
        assert_near(total, 3 * (teeth - slit) - (teeth - 1) * slit, 1e-10);
        array_free(&flat.points);
        array_free(&flat.faces);
    }
}

TEST(an_edge_that_doubles_back_is_refused_or_adds_no_area)
{
    Random random = {7};
    for (int trial = 0; trial < 100; trial++) {
        CharArray text = {0};
        double rise = random_between(&random, -3, 3);
        assert_ok(text_format(
            &text,
            ONE(SHAPE("[0,%.17g], [2,0], [2,30], [0,30]",
                      CURVED(0, 1, "[2, 0]") "," EDGE(1, 2) "," EDGE(2, 3) "," EDGE(3, 0)),
                ""),
            rise));
        ObjFile file = {0};
        Error error;
        if (parse(text.items, &file, &error) == STATUS_OK) {
            assert_near(surface_area(&file.surface), (60 - rise) / 1e4, 1e-4);
        } else {
            assert_contains(error.message, "panels.a: its outline");
        }
        obj_file_free(&file);
        array_free(&text);
    }
}

/* The arc leaves each corner 5 degrees outside the side, and crosses it 7 cm on. */
TEST(a_hem_that_passes_just_outside_its_neighbour_loses_that_sliver)
{
    const char *gore =
        ONE(SHAPE("[0,0], [72,0], [40,70], [32,70]",
                  CURVED(0, 1, "{'type': 'circle', 'params': [38.2, 0, 0]}") "," EDGE(
                      1, 2) "," EDGE(2, 3) "," EDGE(3, 0)),
            "");
    double turn = 2 * asin(36 / 38.2);
    assert_near(sew(gore).area, 0.4 * 0.7 - square(0.382) * (turn - sin(turn)) / 2, 0.001);
}

TEST(a_bad_pattern_is_refused_with_its_file_line_and_panel)
{
    const char *const cases[][2] = {
        {"{'cloths': []}", "p.json:1: is not a sewing pattern"},
        {"{'pattern':\n{", "p.json:2: is not JSON"},
        {ONE(SHAPE("[0,0], [20,20], [20,0], [0,21]", FOUR_EDGES), ""),
         "p.json:3: pattern.panels.a: its outline crosses or touches itself, at (0.1024, 0.1024)"},
        {ONE(SHAPE("[0,0], [20,0], [20,20], [7,1e-9], [0,20]", FIVE_EDGES), ""),
         "touches itself, at (0.07, "},
        {ONE(SHAPE("[0,0], [10,0], [20,0], [15,0]", FOUR_EDGES), ""), "crosses or touches"},
        {ONE(BULGING("[0.5, 3]"), ""), "panels.a: its outline crosses"},
        {ONE(SHAPE("[0,0], [0,0], [0,0], [0,0]", FOUR_EDGES), ""), "a: has an edge of no length"},
        {ONE(SHAPE("[0,0], [9,0], [9,9]", FOUR_EDGES), ""), "a.edges.2: uses vertex 3, but"},
        {ONE(SHAPE(CORNERS, EDGE(0, 1) "," EDGE(2, 0)), ""),
         "a.edges.0: does not end where edge 1"},
        {ONE(SHAPE(CORNERS, ""), ""), "a.edges: an outline needs 2"},
        {ONE(BULGING("{'type': 'spiral'}"), ""), "a.edges.0.curvature.type: must be circle"},
        {ONE(BULGING("{'type': 'circle', 'params': [-1, 0, 0]}"), ""), "params: must be [radius"},
        {ONE(SQUARE, STITCH(a, 0, a, 4)),
         "p.json:4: pattern.stitches.0.1: sews edge 4 of panel \"a\", whose edges are 0 to 3"},
        {ONE(SQUARE, STITCH(a, 0, b, 0)), "sews panel \"b\", which the pattern does not have"},
        {PATTERN("", "'aB': {" SQUARE "}, 'Ab': {" SQUARE "}", STITCH(aB, 0, ab, 0)),
         "sews panel \"ab\", which"},
        {ONE(SQUARE, STITCH(a, 0, a, 0)), "sews edge 0 of panel \"a\" a second time"},
        {ONE(SQUARE, STITCH(a, 0, a, 2) "," STITCH(a, 1, a, 2)), "edge 2 of panel \"a\" a second"},
        {ONE(SQUARE, "[" SIDE(a, 0) "]"), "stitches.0: must be a list of two edges"},
        {PATTERN("'units_in_meter': 0", "'a': {" SQUARE "}", ""), "units_in_meter: must be from"},
    };
    for (int index = 0; index < ARRAY_LENGTH(cases); index++) {
        ObjFile file = {0};
        Error error;
        assert_int_equal(parse(cases[index][0], &file, &error), STATUS_BAD_INPUT);
        assert_contains(error.message, cases[index][1]);
        assert_null(file.surface.positions.items);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_curve_adds_the_area_of_its_closed_form),
        cmocka_unit_test(a_panel_is_scaled_then_turned_about_x_y_and_z_then_shifted),
        cmocka_unit_test(a_normalised_panel_turns_about_the_mean_of_its_vertices),
        cmocka_unit_test(the_right_side_is_the_one_from_which_the_loop_runs_anticlockwise),
        cmocka_unit_test(warp_runs_along_y_and_panels_lie_apart),
        cmocka_unit_test(threads_join_equal_fractions_of_unequal_edges),
        cmocka_unit_test(a_right_wrong_stitch_turns_the_lesser_panel_over),
        cmocka_unit_test(a_dart_has_no_thread_at_its_tip),
        cmocka_unit_test(a_panel_sewn_to_itself_is_a_tube),
        cmocka_unit_test(a_stitch_may_name_its_panel_in_another_letter_case),
        cmocka_unit_test(a_panel_keeps_a_label_that_is_known_and_passes_over_any_other),
        cmocka_unit_test(no_edge_lies_along_a_thread_in_a_narrow_tube),
        cmocka_unit_test(a_tiny_edge_is_merged_away_on_both_sides),
        cmocka_unit_test(a_tiny_seam_between_two_openings_stays),
        cmocka_unit_test(a_pattern_of_any_size_has_its_shape_and_a_bounded_mesh),
        cmocka_unit_test(random_outlines_are_filled_exactly_and_without_slivers),
        cmocka_unit_test(samples_in_line_and_thin_darts_make_no_flat_face),
        cmocka_unit_test(an_edge_that_doubles_back_is_refused_or_adds_no_area),
        cmocka_unit_test(a_hem_that_passes_just_outside_its_neighbour_loses_that_sliver),
        cmocka_unit_test(a_bad_pattern_is_refused_with_its_file_line_and_panel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
