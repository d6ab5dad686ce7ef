#include "mesh/mending/mend.h"
#include "mesh/mending/problems.h"
#include "mesh/tetrahedra/face_tree.h"
#include "mesh/tetrahedra/fill.h"
#include "mesh/tetrahedra/islands.h"
#include "tests/mesh/specimens.h"
#include "tests/mesh/tetrahedra/bodies.h"
#include "tests/support/scratch.h"

#define ONE vec3(1, 1, 1)
#define ORIGIN vec3(0, 0, 0)

static Surface boundary_of(const SolidMesh *mesh)
{
    Surface boundary = {0};
    IntArray nodes = {0};
    assert_ok(solid_mesh_surface(mesh, mesh->positions.items, &boundary, &nodes));
    array_free(&nodes);
    return boundary;
}

static int count_islands(const SolidMesh *mesh)
{
    Islands islands = {0};
    assert_ok(islands_find(mesh, &islands));
    int count = islands.count;
    islands_free(&islands);
    return count;
}

static void assert_uncrossed(const Surface *surface)
{
    for (int corner = 0; corner < 3 * surface->faces.count; corner++) {
        const int *nodes = surface->faces.items[corner / 3].corners;
        Vec3 from = surface->positions.items[nodes[corner % 3]];
        Vec3 to = surface->positions.items[nodes[(corner + 1) % 3]];
        for (int face = 0;
             nodes[corner % 3] < nodes[(corner + 1) % 3] && face < surface->faces.count; face++) {
            /* A face that the edge lies in, or ends at, gives a hit at an end, or in rounding. */
            Vec3 normal = vec3_unit(surface_face_cross(surface, face));
            double hit = surface_face_hit(surface, face, from, to);
            assert_false(hit > 1e-6 && hit < 1 - 1e-6 &&
                         fabs(vec3_dot(normal, vec3_sub(to, from))) > 1e-9);
        }
    }
}

static void assert_fair(const SolidMesh *mesh)
{
    DihedralRange angles = solid_mesh_dihedral_range(mesh);
    assert_above(angles.smallest, radians(8));
    assert_below(angles.largest, radians(170));
    Surface boundary = boundary_of(mesh);
    SurfaceProblems problems = {0};
    assert_ok(surface_count_problems(&boundary, &problems));
    assert_int_equal(
        problems.non_manifold_edges + problems.misoriented_edges + problems.duplicate_faces, 0);
    surface_free(&boundary);
}

/* Frees the body. */
static void assert_fills(Surface *body, double edge, double volume, double tolerance,
                         const char *warning)
{
    WarningArray warnings = {0};
    SolidMesh mesh = body_fill(body, edge, warning ? &warnings : NULL);
    assert_near(solid_mesh_volume(&mesh), volume, tolerance * volume);
    assert_fair(&mesh);
    if (warning) {
        assert_int_equal(warnings.count, 1);
        assert_string_equal(warnings.items[0].code, warning);
    }
    array_free(&warnings);
    solid_mesh_free(&mesh);
    surface_free(body);
}

static void assert_refused(const Surface *body, double edge, const char *words)
{
    SolidMesh mesh = {0};
    WarningArray warnings = {0};
    Error error = {0};
    assert_int_equal(surface_fill(body, edge, "body", (Cancel){0}, &mesh, &warnings, &error),
                     STATUS_BAD_INPUT);
    assert_contains(error.message, "body: ");
    assert_contains(error.message, words);
    assert_int_equal(mesh.positions.count + mesh.tetrahedra.count, 0);
    array_free(&warnings);
}

static void turn_over(Surface *body, int face)
{
    const int *at = body->faces.items[face].corners;
    body->faces.items[face] = (Triangle){{at[1], at[0], at[2]}};
}

TEST(a_box_keeps_its_volume_and_area_however_it_is_placed)
{
    Random random = {1};
    for (int trial = 0; trial < 40; trial++) {
        Vec3 size = vec3_add(vec3(0.6, 0.6, 0.6), random_vec3(&random, 0.5));
        Surface box = {0};
        body_add_box(&box, size, trial % 2 ? random_vec3(&random, 180) : UNTURNED,
                     random_vec3(&random, 50));
        SolidMesh mesh = body_fill(&box, random_between(&random, 0.15, 0.33), NULL);
        Surface boundary = boundary_of(&mesh);
        assert_near(solid_mesh_volume(&mesh), size.x * size.y * size.z, 1e-9);
        assert_near(surface_area(&boundary), surface_area(&box), 1e-9);
        assert_fair(&mesh);
        surface_free(&boundary);
        solid_mesh_free(&mesh);
        surface_free(&box);
    }
}

TEST(boxes_that_cross_or_touch_are_one_solid)
{
    Surface body = {0};
    body_add_box(&body, vec3(1, 0.3, 0.5), UNTURNED, ORIGIN);
    body_add_box(&body, vec3(0.2, 1, 0.5), UNTURNED, vec3(0.17, 0, 0));
    body_add_box(&body, vec3(0.3, 0.3, 0.5), UNTURNED, vec3(0.65, 0, 0));
    SolidMesh mesh = body_fill(&body, 0.1, NULL);
    assert_int_equal(count_islands(&mesh), 1);
    solid_mesh_free(&mesh);
    assert_fills(&body, 0.1, 0.5 * (1.3 * 0.3 + 0.2 * 0.7), 1e-9, NULL);
}

TEST(tetrahedra_are_as_large_as_regular_ones_with_that_edge)
{
    Surface ball = body_ball(24);
    SolidMesh mesh = body_fill(&ball, 0.15, NULL);
    double regular = pow(0.15, 3) / sqrt(72);
    assert_near(mesh.tetrahedra.count * regular / body_volume(&ball), 1, 0.15);
    solid_mesh_free(&mesh);
    surface_free(&ball);
}

TEST(a_torus_keeps_its_volume_and_its_hole_and_has_its_nodes_on_the_surface)
{
    Surface torus = specimen_torus(48, 24);
    SolidMesh mesh = body_fill(&torus, 0.11, NULL);
    Surface boundary = boundary_of(&mesh);
    assert_int_equal(boundary.positions.count - boundary.faces.count / 2,
                     0); /* Euler's V - E + F */
    for (int node = 0; node < boundary.positions.count; node++) {
        Vec3 at = boundary.positions.items[node];
        assert_near(hypot(hypot(at.x, at.y) - 1, at.z), 0.4, 0.007);
    }
    surface_free(&boundary);
    solid_mesh_free(&mesh);
    assert_fills(&torus, 0.11, fabs(body_volume(&torus)), 0.02, NULL);
}

static Vec3 can_at(double u, double v)
{
    double radius = v > 0 && v < 1 ? 1 : 0;
    return vec3(radius * cos(2 * PI * u), radius * sin(2 * PI * u), v > 0.5);
}

TEST(a_cylinder_keeps_its_rims)
{
    Surface can = specimen_grid(48, 3, true, false, can_at);
    SolidMesh mesh = body_fill(&can, 0.17, NULL);
    Surface boundary = boundary_of(&mesh);
    for (int face = 0; face < boundary.faces.count; face++) {
        double upward = fabs(vec3_unit(surface_face_cross(&boundary, face)).z);
        assert_below(smaller(upward, 1 - upward), 0.2);
    }
    surface_free(&boundary);
    solid_mesh_free(&mesh);
    assert_fills(&can, 0.17, body_volume(&can), 0.01, NULL);
}

TEST(balls_that_cross_give_their_union)
{
    Surface ball = body_ball(32);
    Surface body = {0};
    body_add(&body, &ball, ONE, UNTURNED, ORIGIN);
    body_add(&body, &ball, ONE, vec3(30, 40, 0), vec3(1, 0, 0));
    surface_free(&ball);
    assert_fills(&body, 0.15, 2 * 4 * PI / 3 - 5 * PI / 12, 0.02, NULL);
}

TEST(winding_and_loose_faces_do_not_matter)
{
    Random random = {2};
    Surface ball = body_ball(12);
    const double turned_shares[] = {0.3, 0.7, 1};
    for (int trial = 0; trial < ARRAY_LENGTH(turned_shares); trial++) {
        Surface soup = {0};
        for (int face = 0; face < ball.faces.count; face++) {
            Vec3 corners[3];
            surface_face_corners(&ball, face, corners);
            assert_ok(array_append(&soup.positions, corners, 3));
            assert_ok(array_push(&soup.faces, (Triangle){{3 * face, 3 * face + 1, 3 * face + 2}}));
            if (random_between(&random, 0, 1) <= turned_shares[trial]) {
                turn_over(&soup, face);
            }
        }
        assert_fills(&soup, 0.2, body_volume(&ball), 0.02, NULL);
    }
    surface_free(&ball);
}

TEST(a_piece_wound_inward_is_a_cavity_only_within_another)
{
    for (int is_mirrored = 0; is_mirrored < 2; is_mirrored++) {
        double sign = is_mirrored ? -1 : 1;
        Surface body = {0};
        body_add_box(&body, vec3(sign, 1, 1), UNTURNED, ORIGIN);
        body_add_box(&body, vec3(-0.4 * sign, 0.4, 0.4), UNTURNED, ORIGIN);
        body_add_box(&body, vec3(-0.4 * sign, 0.4, 0.4), UNTURNED, vec3(1.3, 0, 0));
        assert_fills(&body, 0.2, 1, 1e-9, NULL);
    }
}

TEST(small_holes_are_closed_with_a_warning)
{
    Random random = {3};
    Surface ball = body_ball(16);
    double volume = body_volume(&ball);
    for (int hole = 0; hole < 20; hole++) {
        int face = random_index(&random, ball.faces.count);
        ball.faces.items[face] = ball.faces.items[--ball.faces.count];
    }
    assert_fills(&ball, 0.15, volume, 0.02, "open_surface");
}

/* Of the mesh, beyond a plane across x; and how far the mesh reaches that way. */
static double volume_beyond(const SolidMesh *mesh, double x, double *reach)
{
    double volume = 0;
    *reach = -INFINITY;
    for (int index = 0; index < mesh->tetrahedra.count; index++) {
        Vec3 corners[4];
        tetrahedron_corners(mesh->tetrahedra.items[index].nodes, mesh->positions.items, corners);
        volume += tetrahedron_centre(corners).x > x ? tetrahedron_volume(corners) : 0;
        for (int corner = 0; corner < 4; corner++) {
            *reach = larger(*reach, corners[corner].x);
        }
    }
    return volume;
}

/* Frees the part, which starts at the origin and reaches half a metre along x. */
static void assert_kept_on_a_cube(Surface *part)
{
    Surface body = {0};
    body_add_box(&body, ONE, UNTURNED, vec3(-0.5, 0, 0));
    body_add(&body, part, ONE, vec3(25, 0, 0), vec3(0, 0.07, 0.03));
    SolidMesh mesh = body_fill(&body, 0.2, NULL);
    double reach = 0;
    assert_near(volume_beyond(&mesh, 0, &reach) / fabs(body_volume(part)), 1, 0.08);
    assert_near(reach, 0.5, 0.01);
    assert_int_equal(count_islands(&mesh), 1);
    assert_fair(&mesh);
    solid_mesh_free(&mesh);
    surface_free(&body);
    surface_free(part);
}

static Surface rod_of(int sides, Vec3 scale, Vec3 degrees)
{
    Surface can = specimen_grid(sides, 3, true, false, can_at);
    Surface rod = {0};
    body_add(&rod, &can, scale, degrees, ORIGIN);
    surface_free(&can);
    return rod;
}

TEST(a_fin_a_rod_and_an_ear_stay_on_a_large_body)
{
    Surface fin = {0};
    body_add_box(&fin, vec3(0.5, 0.2, 0.02), UNTURNED, vec3(0.25, 0, 0));
    assert_kept_on_a_cube(&fin);
    Surface rod = rod_of(16, vec3(0.01, 0.01, 0.5), vec3(0, 90, 0));
    assert_kept_on_a_cube(&rod);
    Surface ball = body_ball(16);
    Surface ear = {0};
    body_add(&ear, &ball, vec3(0.26, 0.1, 0.02), UNTURNED, vec3(0.24, 0, 0));
    assert_kept_on_a_cube(&ear);
    surface_free(&ball);
}

TEST(a_plate_that_is_thinner_than_the_edge_is_exact)
{
    for (int trial = 0; trial < 2; trial++) {
        Surface plate = {0};
        body_add_box(&plate, vec3(1, 0.7, 0.01), vec3(20 * trial, 30 * trial, 0), ORIGIN);
        assert_fills(&plate, 0.2, 0.007, 1e-9, NULL);
    }
}

TEST(a_rod_that_is_thinner_than_the_edge_keeps_its_volume)
{
    const int sides[] = {3, 12, 32};
    const double edges[] = {0.025, 0.05, 0.3};
    for (int i = 0; i < ARRAY_LENGTH(sides) * ARRAY_LENGTH(edges); i++) {
        Surface rod = rod_of(sides[i % 3], vec3(0.01, 0.01, 0.4), vec3(10 * i, 25 * i, 0));
        assert_fills(&rod, edges[i / 3], fabs(body_volume(&rod)), 0.08, NULL);
    }
}

TEST(a_small_piece_beside_a_large_one_is_kept)
{
    Surface ball = body_ball(12);
    Surface body = {0};
    body_add_box(&body, ONE, UNTURNED, vec3(-0.5, 0, 0));
    body_add(&body, &ball, vec3(0.02, 0.02, 0.02), UNTURNED, vec3(0.43, 0.1, 0.2));
    SolidMesh mesh = body_fill(&body, 0.2, NULL);
    assert_int_equal(count_islands(&mesh), 2);
    assert_near(volume_beyond(&mesh, 0, &(double){0}) / pow(0.02, 3) / body_volume(&ball), 1, 0.2);
    solid_mesh_free(&mesh);
    surface_free(&body);
    surface_free(&ball);
}

TEST(parts_that_would_take_too_many_tetrahedra_are_left_out_with_a_warning)
{
    const Vec3 sizes[] = {{1, 0.5, 0.001}, {1, 1e-4, 1e-4}};
    for (int index = 0; index < ARRAY_LENGTH(sizes); index++) {
        Surface body = {0};
        body_add_box(&body, ONE, UNTURNED, ORIGIN);
        body_add_box(&body, sizes[index], UNTURNED, vec3(0.9, 0, 0.03));
        assert_fills(&body, 0.2, 1, 0.01, "thin_parts");
    }
}

TEST(random_heaps_of_balls_and_boxes_have_fair_tetrahedra)
{
    Surface ball = body_ball(8);
    for (int seed = 0; seed < 12; seed++) {
        Random random = {seed};
        Surface body = {0};
        for (int part = 0; part < 4; part++) {
            Vec3 size = vec3_add(vec3(0.6, 0.6, 0.6), random_vec3(&random, 0.45));
            Vec3 degrees = random_index(&random, 2) ? random_vec3(&random, 180) : UNTURNED;
            if (random_index(&random, 2)) {
                body_add(&body, &ball, vec3_scale(size, 0.6), degrees, random_vec3(&random, 0.5));
            } else {
                body_add_box(&body, size, degrees, random_vec3(&random, 0.5));
            }
        }
        WarningArray warnings = {0};
        SolidMesh mesh = body_fill(&body, 0.15, &warnings);
        Surface boundary = boundary_of(&mesh);
        assert_fair(&mesh);
        assert_uncrossed(&boundary);
        surface_free(&boundary);
        array_free(&warnings);
        solid_mesh_free(&mesh);
        surface_free(&body);
    }
    surface_free(&ball);
}

static Vec3 dish_at(double u, double v)
{
    return vec3(u, v, square(u - 0.5) + square(v - 0.5));
}

TEST(a_surface_that_encloses_nothing_is_refused)
{
    Surface two_sided = {0};
    Surface bodies[] = {
        specimen_sheet(4), specimen_grid(8, 8, false, false, dish_at), {.faces = {0}}};
    body_add(&two_sided, &bodies[0], ONE, UNTURNED, ORIGIN);
    body_add(&two_sided, &bodies[0], vec3(-1, 1, 1), UNTURNED, vec3(1, 0, 0));
    assert_refused(&two_sided, 0.05, "encloses nothing");
    surface_free(&two_sided);
    for (int index = 0; index < ARRAY_LENGTH(bodies); index++) {
        assert_refused(&bodies[index], 0.05, "encloses nothing");
        surface_free(&bodies[index]);
    }
}

TEST(an_edge_or_a_number_that_cannot_serve_is_refused)
{
    Surface box = {0};
    body_add_box(&box, vec3(1, 1, 0.001), UNTURNED, ORIGIN);
    assert_refused(&box, 10, "too coarse");
    assert_refused(&box, 0.2, "too coarse");
    assert_refused(&box, 1e-4, "too fine");
    assert_refused(&box, 1e-300, "too fine");
    box.positions.items[3].y = NAN;
    assert_refused(&box, 0.01, "vertex 3");
    box.faces.items[0].corners[0] = 8;
    assert_refused(&box, 0.01, "face 0 uses vertex 8");
    surface_free(&box);
}

static Status cancel_at_zero(void *polls_left, Error *error)
{
    return --*(int *)polls_left < 0 ? FAIL(error, STATUS_CANCELLED, "cancelled") : STATUS_OK;
}

TEST(a_fill_that_is_cancelled_at_any_point_leaves_nothing)
{
    Surface box = {0};
    body_add_box(&box, ONE, UNTURNED, ORIGIN);
    SolidMesh mesh = {0};
    WarningArray warnings = {0};
    Error error;
    int polls = 0;
    for (int left = 0; surface_fill(&box, 0.4, "box", (Cancel){cancel_at_zero, &left}, &mesh,
                                    &warnings, &error) == STATUS_CANCELLED;
         left = ++polls) {
        assert_null(mesh.tetrahedra.items);
    }
    assert_above(polls, 3);
    assert_near(solid_mesh_volume(&mesh), 1, 1e-12);
    solid_mesh_free(&mesh);
    surface_free(&box);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_keeps_its_volume_and_area_however_it_is_placed),
        cmocka_unit_test(boxes_that_cross_or_touch_are_one_solid),
        cmocka_unit_test(tetrahedra_are_as_large_as_regular_ones_with_that_edge),
        cmocka_unit_test(a_torus_keeps_its_volume_and_its_hole_and_has_its_nodes_on_the_surface),
        cmocka_unit_test(a_cylinder_keeps_its_rims),
        cmocka_unit_test(balls_that_cross_give_their_union),
        cmocka_unit_test(winding_and_loose_faces_do_not_matter),
        cmocka_unit_test(a_piece_wound_inward_is_a_cavity_only_within_another),
        cmocka_unit_test(small_holes_are_closed_with_a_warning),
        cmocka_unit_test(a_fin_a_rod_and_an_ear_stay_on_a_large_body),
        cmocka_unit_test(a_plate_that_is_thinner_than_the_edge_is_exact),
        cmocka_unit_test(a_rod_that_is_thinner_than_the_edge_keeps_its_volume),
        cmocka_unit_test(a_small_piece_beside_a_large_one_is_kept),
        cmocka_unit_test(parts_that_would_take_too_many_tetrahedra_are_left_out_with_a_warning),
        cmocka_unit_test(random_heaps_of_balls_and_boxes_have_fair_tetrahedra),
        cmocka_unit_test(a_surface_that_encloses_nothing_is_refused),
        cmocka_unit_test(an_edge_or_a_number_that_cannot_serve_is_refused),
        cmocka_unit_test(a_fill_that_is_cancelled_at_any_point_leaves_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
