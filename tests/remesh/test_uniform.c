#include <string.h>

#include "mesh/adjacency.h"
#include "mesh/tetrahedra/face_tree.h"
#include "spatial/nearest.h"
#include "tests/remesh/workpiece.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

static Workpiece *remeshed(Surface surface, double edge)
{
    Workpiece *piece = workpiece_create(surface, REST_SHAPE, NULL, static_settings(edge));
    workpiece_start(piece);
    assert_below(workpiece_measure(piece).longest_edge, edge);
    return piece;
}

/* Equilateral faces with every edge at the limit. */
static double ideal_faces(double area, double edge)
{
    return area / (sqrt(3) / 4 * square(edge));
}

TEST(a_square_gets_few_good_faces_from_coarser_and_finer_input)
{
    const int cells[] = {1, 4, 7, 100};
    for (int i = 0; i < ARRAY_LENGTH(cells); i++) {
        Workpiece *piece = remeshed(specimen_sheet(cells[i]), 0.02);
        Measures measures = workpiece_measure(piece);
        assert_below(piece->mesh.faces.count, 12000);
        assert_below(measures.sharp_faces, piece->mesh.faces.count / 100.0);
        assert_near(measures.area, 1, 1e-12);
        workpiece_free(piece);
    }
}

TEST(no_edge_length_locks_into_a_wasteful_lattice)
{
    for (int step = 0; step < 12; step++) {
        double edge = 0.04 * pow(2, step / 12.0);
        Workpiece *piece = remeshed(specimen_sheet(4), edge);
        assert_below(piece->mesh.faces.count, 2 * ideal_faces(1, edge));
        workpiece_free(piece);
    }
}

TEST(two_lengths_apply_along_u_and_v)
{
    Surface surface = specimen_sheet(4);
    for (int i = 0; i < surface.uvs.count; i++) {
        Vec2 uv = surface.uvs.items[i];
        surface.uvs.items[i] = vec2(3 * uv.y, uv.x);
    }
    RemeshSettings settings = static_settings(0.1);
    settings.min_edge_v = 0.02;
    Workpiece *piece = workpiece_create(surface, REST_SHAPE, NULL, settings);
    workpiece_start(piece);
    Measures measures = workpiece_measure(piece);
    assert_below(measures.longest_extent.y, 0.1);
    assert_below(measures.longest_extent.x, 0.02);
    assert_below(piece->mesh.faces.count, 2 * ideal_faces(1, sqrt(0.1 * 0.02)));
    workpiece_free(piece);
}

TEST(a_cube_keeps_its_sharp_edges)
{
    Workpiece *piece = remeshed(specimen_cube(), 0.07);
    assert_near(workpiece_measure(piece).area, 6, 1e-12);
    workpiece_free(piece);
}

TEST(seams_holes_and_threads_survive_refining_and_coarsening)
{
    const double edges[] = {0.02, 0.11, 0.6};
    for (int i = 0; i < 2 * ARRAY_LENGTH(edges); i++) {
        Workpiece *piece = workpiece_create(specimen_patchwork(12), i % 2 ? REST_UV : REST_SHAPE,
                                            NULL, static_settings(edges[i / 2]));
        Measures before = workpiece_measure(piece);
        workpiece_start(piece);
        Measures after = workpiece_measure(piece);
        assert_below(after.longest_edge, edges[i / 2]);
        assert_near(after.area, before.area, 1e-12);
        assert_near(after.uv_area, before.uv_area, 1e-12);
        workpiece_free(piece);
    }
}

TEST(a_mesh_that_is_subdivided_is_as_good_as_one_made_directly)
{
    Surface surfaces[] = {specimen_patchwork(12), specimen_torus(36, 18)};
    for (int i = 0; i < ARRAY_LENGTH(surfaces); i++) {
        double area = surface_area(&surfaces[i]);
        double edge = sqrt(area) / 90;
        Workpiece *piece = remeshed(surfaces[i], edge);
        Measures measures = workpiece_measure(piece);
        assert_below(piece->mesh.faces.count, 1.8 * ideal_faces(area, edge));
        assert_below(measures.sharp_faces, piece->mesh.faces.count / 100.0);
        workpiece_free(piece);
    }
}

static double distance_to(const Surface *surface, Vec3 point)
{
    double least = INFINITY;
    for (int face = 0; face < surface->faces.count; face++) {
        const int *corners = surface->faces.items[face].corners;
        const Vec3 *positions = surface->positions.items;
        Vec3 triangle[3] = {positions[corners[0]], positions[corners[1]], positions[corners[2]]};
        double weights[3];
        least = smaller(least, nearest_on_triangle(point, triangle, weights));
    }
    return sqrt(least);
}

static double farthest_from(const Surface *surface, const Surface *points)
{
    double most = 0;
    for (int i = 0; i < points->positions.count; i++) {
        most = larger(most, distance_to(surface, points->positions.items[i]));
    }
    return most;
}

TEST(a_curved_surface_stays_on_its_input)
{
    const double edges[] = {0.15, 0.6};
    for (int i = 0; i < 2; i++) {
        Workpiece *piece = remeshed(specimen_torus(36, 18), edges[i]);
        Surface output = {0};
        assert_ok(reference_export_mesh(piece->reference, &piece->mesh, &output));
        assert_below(farthest_from(reference_surface(piece->reference), &output), 1e-12);
        assert_below(farthest_from(&output, reference_surface(piece->reference)), edges[i] / 4);
        assert_near(workpiece_measure(piece).uv_area, 1, 1e-12);
        surface_free(&output);
        workpiece_free(piece);
    }
}

static Vec3 rod_at(double u, double v)
{
    return vec3(0.01 * cos(2 * PI * u), 0.01 * sin(2 * PI * u), v);
}

/* By the divergence theorem on (x, y, 0), to which open ends across z add nothing. */
static double volume_about_z(const Surface *surface)
{
    double volume = 0;
    for (int face = 0; face < surface->faces.count; face++) {
        Vec3 corners[3];
        surface_face_corners(surface, face, corners);
        Vec3 centre = triangle_centre(corners);
        volume += vec3_dot(surface_face_cross(surface, face), vec3(centre.x, centre.y, 0)) / 4;
    }
    return volume;
}

TEST(a_rod_that_is_thinner_than_the_edge_keeps_its_shape)
{
    const int sides[] = {6, 9, 10, 12, 16, 32};
    const double edges[] = {0.02, 0.05, 0.3};
    for (int i = 0; i < ARRAY_LENGTH(sides) * ARRAY_LENGTH(edges); i++) {
        Surface rod = specimen_grid(sides[i / ARRAY_LENGTH(edges)], 1, true, false, rod_at);
        Workpiece *piece = remeshed(rod, edges[i % ARRAY_LENGTH(edges)]);
        const Surface *input = reference_surface(piece->reference);
        FOR_EACH_EDGE (&piece->mesh, edge) {
            const VertHandle *ends = mesh_edge(&piece->mesh, edge)->verts;
            Vec3 middle = vec3_lerp(mesh_position_of(&piece->mesh, ends[0]),
                                    mesh_position_of(&piece->mesh, ends[1]), 0.5);
            assert_below(distance_to(input, middle), 0.001);
        }
        Surface output = {0};
        assert_ok(reference_export_mesh(piece->reference, &piece->mesh, &output));
        assert_near(volume_about_z(&output) / volume_about_z(input), 1, 0.05);
        surface_free(&output);
        workpiece_free(piece);
    }
}

static Vec3 spindle_at(double u, double v)
{
    double radius = 0.01 * sqrt(1 - square(1.98 * (v - 0.5)));
    return vec3(radius * cos(2 * PI * u), radius * sin(2 * PI * u), 0.6 * v);
}

TEST(a_thin_part_that_is_finely_sampled_is_coarsened_but_keeps_its_volume)
{
    Workpiece *piece = remeshed(specimen_grid(48, 80, true, false, spindle_at), 0.05);
    const Surface *input = reference_surface(piece->reference);
    Surface output = {0};
    assert_ok(reference_export_mesh(piece->reference, &piece->mesh, &output));
    assert_below(output.faces.count, input->faces.count / 2.0);
    assert_near(volume_about_z(&output) / volume_about_z(input), 1, 0.05);
    surface_free(&output);
    workpiece_free(piece);
}

/* Two layers a thousandth apart, joined by a round fold. */
static Vec3 folded_double(double u, double v)
{
    const double radius = 0.0005;
    double turn = clamped(u * 10 - 1, 0, 8) / 8 * PI;
    double along = u < 0.05 || u > 0.95 ? -1 : radius * sin(turn);
    return vec3(along, v, radius * cos(turn));
}

TEST(new_nodes_stay_on_their_own_layer)
{
    Workpiece *piece = remeshed(specimen_grid(10, 2, false, false, folded_double), 0.08);
    assert_near(workpiece_measure(piece).uv_area, 1, 1e-9);
    workpiece_free(piece);
}

TEST(no_edge_is_left_too_long_on_rough_surfaces)
{
    Random random = {6};
    for (int trial = 0; trial < 400; trial++) {
        Surface surface = specimen_rough(&random);
        double edge = sqrt(surface_area(&surface)) * random_between(&random, 0.04, 0.3);
        workpiece_free(remeshed(surface, edge));
    }
}

TEST(pins_cover_their_own_edges_and_faces_and_no_more)
{
    /* A pinned cell at the origin, and two groups side by side along y = 1. */
    int pins[25];
    for (int i = 0; i < 25; i++) {
        pins[i] = i == 0 || i == 1 || i == 5 || i == 6 ? 0 : NO_PIN;
    }
    pins[20] = pins[21] = 1;
    pins[22] = 2;
    Workpiece *piece = workpiece_create(specimen_sheet(4), REST_SHAPE, pins, static_settings(0.04));
    workpiece_start(piece);
    int counts[3] = {0};
    FOR_EACH_NODE (&piece->mesh, handle) {
        const Node *node = mesh_node(&piece->mesh, handle);
        Vec3 at = node->position;
        bool on_top = at.y > 1 - 1e-12;
        int expected = larger(at.x, at.y) < 0.25 + 1e-12 ? 0
                       : on_top && at.x < 0.25 + 1e-12   ? 1
                       : on_top && at.x == 0.5           ? 2
                                                         : NO_PIN;
        assert_int_equal(node->pin, expected);
        counts[int_max(expected, 0)] += expected != NO_PIN;
    }
    assert_true(counts[0] > 40 && counts[1] > 6 && counts[2] == 1);
    workpiece_free(piece);
}

static void assert_refused(RemeshSettings settings, const char *words)
{
    Workpiece *piece = workpiece_create(specimen_cube(), REST_SHAPE, NULL, settings);
    Error error;
    assert_int_equal(remesh_start(piece->remesher, &piece->job, &error), STATUS_BAD_INPUT);
    assert_non_null(strstr(error.message, words));
    assert_int_equal(piece->mesh.faces.count, 12);
    workpiece_free(piece);
}

TEST(senseless_settings_are_refused_before_any_work)
{
    assert_refused(static_settings(0), "above 0");
    assert_refused(static_settings(NAN), "above 0");
    assert_refused(static_settings(1e-5), "past the limit");
    assert_refused(static_settings(1e-300), "past the limit");
    assert_refused(dynamic_settings(0.2, 0.1), "min_edge (0.2) is above max_edge (0.1)");
    assert_refused(dynamic_settings(1e-7, 0.1), "past the limit");
    RemeshSettings settings = static_settings(0.1);
    settings.min_edge_v = 0.2;
    assert_refused(settings, "no UVs");
    settings = dynamic_settings(0.1, 0.2);
    settings.min_aspect = 0;
    assert_refused(settings, "min_aspect");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_square_gets_few_good_faces_from_coarser_and_finer_input),
        cmocka_unit_test(no_edge_length_locks_into_a_wasteful_lattice),
        cmocka_unit_test(two_lengths_apply_along_u_and_v),
        cmocka_unit_test(a_cube_keeps_its_sharp_edges),
        cmocka_unit_test(seams_holes_and_threads_survive_refining_and_coarsening),
        cmocka_unit_test(a_mesh_that_is_subdivided_is_as_good_as_one_made_directly),
        cmocka_unit_test(a_curved_surface_stays_on_its_input),
        cmocka_unit_test(a_rod_that_is_thinner_than_the_edge_keeps_its_shape),
        cmocka_unit_test(a_thin_part_that_is_finely_sampled_is_coarsened_but_keeps_its_volume),
        cmocka_unit_test(new_nodes_stay_on_their_own_layer),
        cmocka_unit_test(no_edge_is_left_too_long_on_rough_surfaces),
        cmocka_unit_test(pins_cover_their_own_edges_and_faces_and_no_more),
        cmocka_unit_test(senseless_settings_are_refused_before_any_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
