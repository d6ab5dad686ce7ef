#include "mesh/build.h"
#include "mesh/islands.h"
#include "mesh/operations/operations.h"
#include "tests/mesh/audit.h"
#include "tests/mesh/specimens.h"
#include "tests/support/check.h"

static Mesh mesh_of(Surface surface)
{
    Mesh mesh = mesh_make();
    Error error;
    assert_ok(mesh_build(&surface, &mesh, &error));
    surface_free(&surface);
    return mesh;
}

static Wedge fan_at(const Mesh *mesh, uint32_t slot)
{
    NodeHandle node = mesh_node_from(mesh, slot);
    Wedge fan;
    assert_true(
        wedge_of_fan(mesh, node, mesh_face_spoke(mesh, mesh_first_spoke(mesh, node)).face, &fan));
    return fan;
}

static int island_count(const Mesh *mesh)
{
    IntArray islands = {0};
    int count = 0;
    assert_ok(mesh_find_islands(mesh, &islands, &count));
    array_free(&islands);
    return count;
}

TEST(separating_an_inner_node_opens_a_slit_between_two_tips)
{
    Mesh mesh = mesh_of(specimen_sheet(4));
    Topology expected = topology_of(&mesh);
    Wedge fan = fan_at(&mesh, 12);
    Wedge side = wedge_part(&fan, 1, fan.count / 2);
    NodeHandle added;
    assert_ok(mesh_separate(&mesh, &side, vec3(0.5, 0.5, 0.01), NULL, &added));
    assert_valid(&mesh);
    expected.euler--;
    expected.chart_euler--;
    expected.boundaries++;
    assert_topology(&mesh, expected);
    int tips = 0;
    int torn_sides = 0;
    FOR_EACH_NODE (&mesh, node) {
        tips += (mesh_node(&mesh, node)->flags & NODE_TIP) != 0;
    }
    FOR_EACH_EDGE (&mesh, edge) {
        torn_sides += mesh_edge(&mesh, edge)->flags == (EDGE_KEPT | EDGE_TORN);
    }
    assert_int_equal(tips, 2);
    assert_int_equal(torn_sides, 4);
    assert_int_equal(mesh_node(&mesh, added)->flags, NODE_TORN);
    assert_int_equal(island_count(&mesh), 1);
    mesh_free(&mesh);
}

TEST(separate_refuses_to_take_every_face_or_to_turn_one_over)
{
    Mesh mesh = mesh_of(specimen_sheet(4));
    Wedge fan = fan_at(&mesh, 12);
    Wedge side = wedge_part(&fan, 0, fan.count - 1);
    assert_true(mesh_can_separate(&mesh, &side, vec3(0.5, 0.5, 0)));
    assert_false(mesh_can_separate(&mesh, &fan, vec3(0.5, 0.5, 0)));
    assert_false(mesh_can_separate(&mesh, &side, vec3(2, 0.5, 0)));
    mesh_free(&mesh);
}

/* Rips the Edge, or separates some of the Faces at its first end. */
static bool attempt_tear(Mesh *mesh, EdgeHandle handle, Random *random, MeshDiff *diff)
{
    if (mesh_can_rip(mesh, handle)) {
        assert_ok(mesh_rip(mesh, handle, diff));
        return true;
    }
    const Edge *edge = mesh_edge(mesh, handle);
    NodeHandle node = mesh_node_of(mesh, edge->verts[0]);
    Wedge fan;
    if (edge_is_thread(edge) || !wedge_of_fan(mesh, node, edge->faces[0], &fan)) {
        return false;
    }
    int first = random_index(random, fan.count);
    Wedge side =
        wedge_part(&fan, first, 1 + random_index(random, fan.count - (fan.closed ? 0 : first)));
    Vec3 position = mesh_node(mesh, node)->position;
    if (!mesh_can_separate(mesh, &side, position)) {
        return false;
    }
    assert_ok(mesh_separate(mesh, &side, position, diff, &node));
    return true;
}

static double rest_area_of(const Mesh *mesh)
{
    double area = 0;
    FOR_EACH_FACE (mesh, face) {
        area += mesh_rest_area(mesh, face);
    }
    return area;
}

static void tear_at_random(Mesh *mesh, Random *random, int attempts)
{
    Mesh before = mesh_make();
    MeshDiff diff = {0};
    double area = rest_area_of(mesh);
    for (int attempt = 0; attempt < attempts; attempt++) {
        EdgeHandle edge = mesh_edge_from(mesh, (uint32_t)random_index(random, mesh->edges.slots));
        assert_ok(mesh_copy(&before, mesh, NULL));
        mesh_diff_clear(&diff);
        if (HANDLE_IS_SET(edge) && attempt_tear(mesh, edge, random, &diff)) {
            assert_valid(mesh);
            assert_diff_is_real(&before, mesh, &diff);
            assert_true(fabs(rest_area_of(mesh) - area) < 1e-12);
        } else {
            assert_same_mesh(&before, mesh);
        }
    }
    mesh_free(&before);
    mesh_diff_free(&diff);
}

TEST(random_separations_keep_the_mesh_valid_and_report_the_real_difference)
{
    Random random = {7};
    for (int trial = 0; trial < 30; trial++) {
        Mesh mesh = mesh_of(trial % 3 == 0   ? specimen_patchwork(6)
                            : trial % 3 == 1 ? specimen_tube(5, 3)
                                             : specimen_torus(6, 4));
        int nodes = mesh.nodes.count;
        tear_at_random(&mesh, &random, 200);
        assert_true(mesh.nodes.count > 2 * nodes);
        mesh_free(&mesh);
    }
}

TEST(a_mesh_that_is_separated_everywhere_has_an_island_for_each_face)
{
    Random random = {8};
    Mesh mesh = mesh_of(specimen_tube(4, 2));
    assert_int_equal(island_count(&mesh), 1);
    tear_at_random(&mesh, &random, 2000);
    assert_int_equal(mesh.nodes.count, 3 * mesh.faces.count);
    assert_int_equal(island_count(&mesh), mesh.faces.count);
    mesh_free(&mesh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(separating_an_inner_node_opens_a_slit_between_two_tips),
        cmocka_unit_test(separate_refuses_to_take_every_face_or_to_turn_one_over),
        cmocka_unit_test(random_separations_keep_the_mesh_valid_and_report_the_real_difference),
        cmocka_unit_test(a_mesh_that_is_separated_everywhere_has_an_island_for_each_face),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
