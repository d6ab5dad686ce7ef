#include "base/disjoint_sets.h"
#include "mesh/tetrahedra/cell.h"
#include "mesh/tetrahedra/embedding.h"
#include "mesh/tetrahedra/face_tree.h"
#include "mesh/tetrahedra/islands.h"
#include "mesh/tetrahedra/repair.h"
#include "spatial/nearest.h"
#include "tests/mesh/tetrahedra/bodies.h"
#include "tests/support/random.h"
#include "tests/support/scratch.h"

static SolidMesh filled_ball(double edge)
{
    Surface ball = body_ball(8);
    SolidMesh mesh = body_fill(&ball, edge, NULL);
    surface_free(&ball);
    return mesh;
}

static int shared_nodes(const Tetrahedron *a, const Tetrahedron *b)
{
    int shared = 0;
    for (int pair = 0; pair < 16; pair++) {
        shared += a->nodes[pair / 4] == b->nodes[pair % 4];
    }
    return shared;
}

/* By every pair, from the nodes alone. */
static void assert_neighbours_and_islands(const SolidMesh *mesh, const Islands *islands)
{
    const Tetrahedron *tetrahedra = mesh->tetrahedra.items;
    IntArray sets = {0};
    assert_ok(sets_reset(&sets, mesh->tetrahedra.count));
    for (int a = 0; a < sets.count; a++) {
        const int *across = tetrahedra[a].neighbours;
        for (int b = 0; b < a; b++) {
            bool touch = shared_nodes(&tetrahedra[a], &tetrahedra[b]) == 3;
            assert_true(touch ==
                        (across[0] == b || across[1] == b || across[2] == b || across[3] == b));
            if (touch) {
                sets_join(&sets, a, b);
            }
        }
    }
    int count = 0;
    for (int index = 0; index < sets.count; index++) {
        int first = sets_find(&sets, index);
        int expected = first == index ? count++ : islands->of_tetrahedron.items[first];
        assert_int_equal(islands->of_tetrahedron.items[index], expected);
    }
    assert_int_equal(islands->count, count);
    array_free(&sets);
}

TEST(removal_keeps_neighbours_and_islands_right_until_nothing_is_left)
{
    Random random = {1};
    SolidMesh mesh = filled_ball(0.45);
    Islands islands = {0};
    Error error;
    int most = 0;
    while (mesh.tetrahedra.count > 0) {
        int last = mesh.tetrahedra.count - 1;
        int removed = random_index(&random, last + 1);
        Tetrahedron moved = mesh.tetrahedra.items[last];
        solid_mesh_remove(&mesh, removed);
        assert_memory_equal(mesh.tetrahedra.items[removed].nodes, moved.nodes, sizeof moved.nodes);
        assert_ok(solid_mesh_validate(&mesh, &error));
        if (last % 21 <=
            1) { /* which includes 63, 64 and 127, at the ends of the bitmask's words */
            assert_ok(islands_find(&mesh, &islands));
            assert_neighbours_and_islands(&mesh, &islands);
            most = int_max(most, islands.count);
        }
    }
    assert_above(most, 20);
    islands_free(&islands);
    solid_mesh_free(&mesh);
}

TEST(islands_that_are_kept_through_removals_are_those_found_afresh)
{
    Random random = {6};
    SolidMesh mesh = filled_ball(0.35);
    Islands kept = {0};
    Islands fresh = {0};
    IntArray number_of = {0};
    assert_ok(islands_find(&mesh, &kept));
    while (kept.count < mesh.tetrahedra.count / 2) {
        int side = random_index(&random, 4 * mesh.tetrahedra.count);
        assert_ok(islands_remove(&mesh, &kept, side / 4, side % 4));
        assert_ok(islands_find(&mesh, &fresh));
        assert_int_equal(kept.count, fresh.count);
        /* Each number is one fresh island's, and there are as many of both. */
        assert_ok(array_resize_zeroed(&number_of, kept.count));
        int used = 0;
        for (int index = 0; index < mesh.tetrahedra.count; index++) {
            int *number = &number_of.items[kept.of_tetrahedron.items[index]];
            used += *number == 0;
            assert_true(*number == 0 || *number == fresh.of_tetrahedron.items[index] + 1);
            *number = fresh.of_tetrahedron.items[index] + 1;
        }
        assert_int_equal(used, fresh.count);
    }
    assert_above(kept.count, 100);
    array_free(&number_of);
    islands_free(&fresh);
    islands_free(&kept);
    solid_mesh_free(&mesh);
}

TEST(a_chain_too_long_for_recursion_is_one_island_until_it_is_cut)
{
    enum {
        LINKS = 300000
    };
    SolidMesh mesh = {0};
    for (int link = 0; link < LINKS; link++) {
        Tetrahedron tetrahedron = {.neighbours = {link - 1,
                                                  link + 1 < LINKS ? link + 1 : NO_NEIGHBOUR,
                                                  NO_NEIGHBOUR, NO_NEIGHBOUR}};
        assert_ok(array_push(&mesh.tetrahedra, tetrahedron));
    }
    Islands islands = {0};
    assert_ok(islands_find(&mesh, &islands));
    assert_int_equal(islands.count, 1);
    solid_mesh_detach(&mesh, LINKS / 2, 0);
    assert_ok(islands_find(&mesh, &islands));
    assert_int_equal(islands.count, 2);
    islands_free(&islands);
    solid_mesh_free(&mesh);
}

TEST(repair_turns_and_drops_what_is_wrong_and_refuses_overlaps)
{
    SolidMesh mesh = filled_ball(0.5);
    double volume = solid_mesh_volume(&mesh);
    Tetrahedron first = mesh.tetrahedra.items[0];
    const int *at = first.nodes;
    tetrahedron_turn_over(&mesh.tetrahedra.items[5]);
    assert_ok(solid_mesh_add(&mesh, (int[]){at[0], at[1], at[2], at[2]}));
    assert_ok(solid_mesh_add(&mesh, (int[]){at[1], at[0], at[3], at[2]}));
    WarningArray warnings = {0};
    Error error;
    assert_ok(solid_mesh_repair(&mesh, "a.msh", &warnings, &error));
    assert_ok(solid_mesh_validate(&mesh, &error));
    assert_near(solid_mesh_volume(&mesh), volume, 1e-12);
    assert_int_equal(warnings.count, 3);
    assert_contains(warnings.items[0].message, "a.msh: 1 tetrahedron was inside out");
    assert_contains(warnings.items[1].message, "1 tetrahedron was flat");
    assert_contains(warnings.items[2].message, "1 tetrahedron was doubled");

    Vec3 corners[4];
    tetrahedron_corners(at, mesh.positions.items, corners);
    assert_ok(array_push(&mesh.positions, tetrahedron_centre(corners)));
    assert_ok(solid_mesh_add(&mesh, (int[]){at[0], at[1], at[2], mesh.positions.count - 1}));
    assert_int_equal(solid_mesh_repair(&mesh, "a.msh", &warnings, &error), STATUS_BAD_INPUT);
    assert_contains(error.message, "overlap");
    array_free(&warnings);
    solid_mesh_free(&mesh);
}

/* A unit cube between a pyramid above it and a prism beside it. */
TEST(cells_agree_on_their_diagonals_however_nodes_are_numbered)
{
    static const Vec3 PLACES[] = {{0, 0, 0},     {1, 0, 0}, {1, 1, 0}, {0, 1, 0},
                                  {0, 0, 1},     {1, 0, 1}, {1, 1, 1}, {0, 1, 1},
                                  {0.5, 0.5, 2}, {2, 0, 0}, {2, 0, 1}};
    Random random = {3};
    for (int trial = 0; trial < 200; trial++) {
        int at[ARRAY_LENGTH(PLACES)] = {0};
        for (int node = 0; node < ARRAY_LENGTH(at); node++) {
            int other = random_index(&random, node + 1);
            at[node] = at[other];
            at[other] = node;
        }
        SolidMesh mesh = {0};
        assert_ok(array_resize(&mesh.positions, ARRAY_LENGTH(at)));
        for (int node = 0; node < ARRAY_LENGTH(at); node++) {
            mesh.positions.items[at[node]] = PLACES[node];
        }
        assert_ok(solid_mesh_add_cell(&mesh, CELL_HEXAHEDRON, at));
        assert_ok(solid_mesh_add_cell(&mesh, CELL_PYRAMID, &at[4]));
        assert_ok(solid_mesh_add_cell(&mesh, CELL_PRISM,
                                      (int[]){at[1], at[9], at[2], at[5], at[10], at[6]}));
        Error error;
        TriangleArray boundary = {0};
        assert_ok(solid_mesh_connect(&mesh, &error));
        assert_ok(solid_mesh_validate(&mesh, &error));
        assert_ok(solid_mesh_boundary(&mesh, &boundary, NULL));
        assert_near(solid_mesh_volume(&mesh), 1 + 1.0 / 3 + 0.5, 1e-14);
        assert_int_equal(boundary.count, 8 + 4 + 6);
        array_free(&boundary);
        solid_mesh_free(&mesh);
    }
}

TEST(a_regular_tetrahedron_has_its_known_angles)
{
    const Vec3 corners[4] = {{1, 1, 1}, {1, -1, -1}, {-1, -1, 1}, {-1, 1, -1}};
    DihedralRange angles = tetrahedron_dihedral_range(corners);
    assert_near(tetrahedron_volume(corners), 8.0 / 3, 1e-14);
    assert_near(angles.smallest, acos(1.0 / 3), 1e-14);
    assert_near(angles.largest, acos(1.0 / 3), 1e-14);
    assert_near(tetrahedron_quality(corners), sqrt(8) / 3, 1e-14);
}

TEST(the_tree_finds_the_nearest_face_that_brute_force_does)
{
    Random random = {4};
    Surface ball = body_ball(10);
    FaceTree tree = {0};
    assert_ok(face_tree_build(&tree, &ball));
    for (int trial = 0; trial < 200; trial++) {
        Vec3 point = random_vec3(&random, 1.5);
        double least = INFINITY;
        for (int face = 0; face < ball.faces.count; face++) {
            Vec3 corners[3];
            surface_face_corners(&ball, face, corners);
            least = smaller(sqrt(nearest_on_triangle(point, corners, (double[3]){0})), least);
        }
        SurfacePoint found;
        assert_false(face_tree_nearest(&tree, point, 0.999 * least, &found));
        assert_true(face_tree_nearest(&tree, point, INFINITY, &found));
        assert_near(vec3_distance(point, found.position), least, 1e-12);
    }
    face_tree_free(&tree);
    surface_free(&ball);
}

TEST(embedded_points_are_in_their_tetrahedra_and_follow_a_linear_map)
{
    const Mat3 map = {{{1, 0.5, 0}, {-0.3, 2, 0.1}, {0, 0.7, 0.4}}};
    Random random = {5};
    SolidMesh mesh = filled_ball(0.3);
    Vec3Array points = {0};
    Vec3Array moved = {0};
    EmbeddingArray embeddings = {0};
    while (points.count < 300) {
        assert_ok(array_push(&points, random_vec3(&random, 1.2)));
    }
    assert_ok(array_copy(&moved, &mesh.positions));
    for (int node = 0; node < moved.count; node++) {
        moved.items[node] = mat3_apply(map, moved.items[node]);
    }
    assert_ok(embed_points(&mesh, &points, &embeddings));
    for (int index = 0; index < points.count; index++) {
        Vec3 point = points.items[index];
        const Embedding *embedding = &embeddings.items[index];
        assert_near(
            vec3_distance(embedded_value(&mesh, embedding, moved.items), mat3_apply(map, point)), 0,
            1e-12);
        for (int corner = 0; corner < 4 && vec3_length(point) < 0.9; corner++) {
            assert_above(embedding->weights[corner], -1e-12);
        }
    }
    array_free(&embeddings);
    array_free(&moved);
    array_free(&points);
    solid_mesh_free(&mesh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(removal_keeps_neighbours_and_islands_right_until_nothing_is_left),
        cmocka_unit_test(islands_that_are_kept_through_removals_are_those_found_afresh),

        cmocka_unit_test(a_chain_too_long_for_recursion_is_one_island_until_it_is_cut),
        cmocka_unit_test(repair_turns_and_drops_what_is_wrong_and_refuses_overlaps),
        cmocka_unit_test(cells_agree_on_their_diagonals_however_nodes_are_numbered),
        cmocka_unit_test(a_regular_tetrahedron_has_its_known_angles),
        cmocka_unit_test(the_tree_finds_the_nearest_face_that_brute_force_does),
        cmocka_unit_test(embedded_points_are_in_their_tetrahedra_and_follow_a_linear_map),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
