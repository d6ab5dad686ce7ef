#include "mesh/build.h"
#include "mesh/operations/operations.h"
#include "tests/mesh/audit.h"
#include "tests/mesh/specimens.h"
#include "tests/support/check.h"

static Mesh mesh_of(Surface surface)
{
    Mesh mesh = mesh_make();
    Error error;
    assert_ok(mesh_build(&surface, &mesh, &error));
    assert_valid(&mesh);
    surface_free(&surface);
    return mesh;
}

static NodeHandle node(const Mesh *mesh, int slot)
{
    return mesh_node_from(mesh, (uint32_t)slot);
}

static EdgeHandle edge(const Mesh *mesh, int a, int b)
{
    EdgeHandle found = mesh_edge_between(mesh, node(mesh, a), node(mesh, b));
    assert_true(HANDLE_IS_SET(found));
    return found;
}

static bool can_collapse(const Mesh *mesh, int gone, int kept)
{
    return mesh_can_collapse(mesh, edge(mesh, gone, kept), node(mesh, gone));
}

static Placement placed(Vec3 rest, Vec3 position)
{
    RestPoint point = {rest, {0, {1, 0, 0}}};
    return (Placement){position, {point, point}, NO_PIN, 0.5};
}

/* The Node of specimen_patchwork(6) at (x / 6, y / 6). */
static int at(int x, int y)
{
    return 7 * y + x;
}

TEST(building_gives_a_vert_to_each_side_of_a_seam)
{
    Mesh mesh = mesh_of(specimen_torus(6, 4));
    assert_int_equal(mesh.nodes.count, 6 * 4);
    assert_int_equal(mesh.verts.count, 7 * 5);
    assert_topology(&mesh, (Topology){.euler = 0, .chart_euler = 1});
    int faces = 0;
    FOR_EACH_FACE_SPOKE (&mesh, node(&mesh, 0), spoke) {
        faces++;
    }
    assert_int_equal(faces, 6);
    mesh_free(&mesh);
}

TEST(building_refuses_a_surface_that_is_not_mended)
{
    const Vec3 points[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}};
    const Triangle cases[][3] = {
        {{{0, 1, 2}}, {{1, 0, 3}}, {{1, 0, 4}}}, /* three faces on an edge */
        {{{0, 1, 2}}, {{0, 1, 3}}, {{2, 3, 4}}}, /* mixed winding */
        {{{0, 1, 2}}, {{1, 0, 3}}, {{4, 4, 2}}}, /* a position twice */
        {{{0, 1, 2}}, {{1, 0, 3}}, {{2, 1, 3}}}, /* an unused position */
    };
    for (int i = 0; i < ARRAY_LENGTH(cases); i++) {
        Surface surface = specimen_of(points, 5, cases[i], 3);
        Mesh mesh = mesh_make();
        Error error;
        assert_int_equal(mesh_build(&surface, &mesh, &error), STATUS_BAD_INPUT);
        mesh_free(&mesh);
        surface_free(&surface);
    }
}

TEST(split_across_a_seam_adds_one_node_with_two_verts)
{
    Mesh mesh = mesh_of(specimen_patchwork(6));
    mesh_node(&mesh, node(&mesh, at(3, 1)))->velocities[VELOCITY_BEFORE] = vec3(2, 0, 0);
    Placement placement = placed(vec3(0.5, 0.25, 0), vec3(0.5, 0.25, 0));
    MeshDiff diff = {0};
    NodeHandle added;
    assert_true(mesh_can_split(&mesh, edge(&mesh, at(3, 1), at(3, 2)), &placement));
    assert_ok(mesh_split(&mesh, edge(&mesh, at(3, 1), at(3, 2)), &placement, &diff, &added));
    assert_valid(&mesh);
    assert_int_equal(diff.added.nodes.count, 1);
    assert_int_equal(diff.added.verts.count, 2);
    assert_int_equal(diff.added.faces.count - diff.removed.faces.count, 2);
    assert_near(mesh_node(&mesh, added)->velocities[VELOCITY_BEFORE].x, 1, 0);
    mesh_diff_free(&diff);
    mesh_free(&mesh);
}

TEST(split_and_move_refuse_to_invert_a_face_in_either_space)
{
    Mesh mesh = mesh_of(specimen_sheet(2));
    Vec3 inside = {0.3, 0.3, 0};
    Vec3 outside = {-0.2, 0.6, 0};
    const Placement placements[] = {placed(inside, inside), placed(outside, inside),
                                    placed(inside, outside)};
    for (int i = 0; i < 3; i++) {
        assert_int_equal(mesh_can_split(&mesh, edge(&mesh, 0, 4), &placements[i]), i == 0);
        assert_int_equal(mesh_can_move(&mesh, node(&mesh, 4), &placements[i]), i == 0);
    }
    mesh_free(&mesh);
}

TEST(collapse_and_flip_refuse_to_invert_a_face_in_either_space)
{
    for (int in_world = 0; in_world < 2; in_world++) {
        Mesh mesh = mesh_of(specimen_disc(6));
        assert_true(can_collapse(&mesh, 6, 0));
        assert_true(mesh_can_flip(&mesh, edge(&mesh, 6, 1)));
        Node *dented = mesh_node(&mesh, node(&mesh, 1));
        Vec3 *point = in_world ? &dented->position : &mesh_vert(&mesh, dented->first_vert)->rest;
        *point = vec3_scale(*point, 0.2);
        assert_false(can_collapse(&mesh, 6, 0));
        assert_false(mesh_can_flip(&mesh, edge(&mesh, 6, 1)));
        assert_true(can_collapse(&mesh, 6, 1));
        mesh_free(&mesh);
    }
}

TEST(a_sliver_that_leans_over_can_still_be_flipped_away)
{
    const Vec3 points[] = {{0, 0, 0}, {1, 0, 0}, {0.5, 0.001, 0}, {0.5, -1, 0}};
    Mesh mesh = mesh_of(specimen_of(points, 4, (Triangle[]){{{0, 1, 2}}, {{1, 0, 3}}}, 2));
    mesh_node(&mesh, node(&mesh, 2))->position = vec3(0.5, -0.001, 0.002);
    assert_true(mesh_can_flip(&mesh, edge(&mesh, 0, 1)));
    mesh_free(&mesh);
}

TEST(seams_boundaries_and_threads_never_flip)
{
    Mesh mesh = mesh_of(specimen_patchwork(6));
    assert_true(mesh_can_flip(&mesh, edge(&mesh, at(3, 4), at(4, 5))));
    assert_false(mesh_can_flip(&mesh, edge(&mesh, at(3, 4), at(3, 5))));
    assert_false(mesh_can_flip(&mesh, edge(&mesh, at(3, 6), at(4, 6))));
    assert_false(mesh_can_flip(&mesh, edge(&mesh, at(1, 1), at(3, 1))));
    mesh_free(&mesh);
}

TEST(flip_refuses_to_double_a_thread)
{
    Surface surface = specimen_sheet(1);
    assert_ok(array_push(&surface.threads, (Segment){{1, 2}}));
    Mesh mesh = mesh_of(surface);
    assert_false(mesh_can_flip(&mesh, edge(&mesh, 0, 3)));
    mesh_free(&mesh);
}

TEST(a_node_on_a_line_collapses_only_along_it)
{
    Mesh mesh = mesh_of(specimen_patchwork(6));
    assert_true(can_collapse(&mesh, at(3, 4), at(3, 5)));
    assert_true(can_collapse(&mesh, at(3, 5), at(3, 4)));
    assert_true(can_collapse(&mesh, at(4, 4), at(3, 4)));
    assert_false(can_collapse(&mesh, at(3, 4), at(4, 4)));
    assert_true(can_collapse(&mesh, at(1, 6), at(2, 6)));
    assert_false(can_collapse(&mesh, at(1, 6), at(1, 5)));
    mesh_free(&mesh);
}

TEST(junctions_tips_thread_ends_and_bow_ties_do_not_collapse)
{
    Mesh mesh = mesh_of(specimen_patchwork(6));
    const int staying[] = {at(3, 6), at(2, 3), at(1, 1), at(6, 6)};
    for (int i = 0; i < ARRAY_LENGTH(staying); i++) {
        FOR_EACH_SPOKE (&mesh, node(&mesh, staying[i]), spoke) {
            assert_false(mesh_can_collapse(&mesh, spoke.edge, node(&mesh, staying[i])));
        }
    }
    mesh_free(&mesh);
}

TEST(collapse_refuses_to_close_a_hole_or_flatten_a_tetrahedron)
{
    const Vec3 points[] = {{1, 1, 0}, {2, 1, 0}, {1, 2, 0}, {0, 0, 0}, {4, 0, 0}, {0, 4, 0}};
    const Triangle ring[] = {{{3, 4, 1}}, {{3, 1, 0}}, {{4, 5, 2}},
                             {{4, 2, 1}}, {{5, 3, 0}}, {{5, 0, 2}}};
    Mesh meshes[2] = {mesh_of(specimen_of(points, 6, ring, 6)), mesh_of(specimen_tetrahedron())};
    for (int i = 0; i < 2; i++) {
        FOR_EACH_NODE (&meshes[i], gone) {
            FOR_EACH_SPOKE (&meshes[i], gone, spoke) {
                assert_false(mesh_can_collapse(&meshes[i], spoke.edge, gone));
            }
        }
        mesh_free(&meshes[i]);
    }
}

TEST(stale_handles_are_refused)
{
    Mesh mesh = mesh_of(specimen_sheet(2));
    EdgeHandle stale = edge(&mesh, 4, 0);
    NodeHandle gone = node(&mesh, 4);
    Placement placement = placed(vec3(0.3, 0.3, 0), vec3(0.3, 0.3, 0));
    EdgeHandle added;
    assert_ok(mesh_flip(&mesh, stale, NULL, &added));
    assert_false(mesh_can_split(&mesh, stale, &placement));
    assert_false(mesh_can_flip(&mesh, stale));
    assert_false(mesh_can_collapse(&mesh, stale, gone));
    mesh_free(&mesh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(building_gives_a_vert_to_each_side_of_a_seam),
        cmocka_unit_test(building_refuses_a_surface_that_is_not_mended),
        cmocka_unit_test(split_across_a_seam_adds_one_node_with_two_verts),
        cmocka_unit_test(split_and_move_refuse_to_invert_a_face_in_either_space),
        cmocka_unit_test(collapse_and_flip_refuse_to_invert_a_face_in_either_space),
        cmocka_unit_test(a_sliver_that_leans_over_can_still_be_flipped_away),
        cmocka_unit_test(seams_boundaries_and_threads_never_flip),
        cmocka_unit_test(flip_refuses_to_double_a_thread),
        cmocka_unit_test(a_node_on_a_line_collapses_only_along_it),
        cmocka_unit_test(junctions_tips_thread_ends_and_bow_ties_do_not_collapse),
        cmocka_unit_test(collapse_refuses_to_close_a_hole_or_flatten_a_tetrahedron),
        cmocka_unit_test(stale_handles_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
