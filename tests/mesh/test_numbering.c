#include "mesh/build.h"
#include "mesh/numbering.h"
#include "mesh/operations/operations.h"
#include "tests/mesh/specimens.h"
#include "tests/support/check.h"

/* A sheet whose slots say nothing of where its Nodes are, and have holes. */
static Mesh shuffled_sheet(int cells)
{
    Random random = {1};
    SCOPED(surface_free) Surface sheet = specimen_sheet(cells);
    SCRATCH IntArray places = {0};
    SCRATCH Vec3Array positions = {0};
    assert_ok(array_copy(&positions, &sheet.positions));
    assert_ok(array_resize_zeroed(&places, positions.count));
    for (int position = 0; position < positions.count; position++) {
        int other = random_index(&random, position + 1);
        places.items[position] = places.items[other];
        places.items[other] = position;
    }
    for (int position = 0; position < positions.count; position++) {
        sheet.positions.items[places.items[position]] = positions.items[position];
    }
    for (int corner = 0; corner < 3 * sheet.faces.count; corner++) {
        int *position = &sheet.faces.items[corner / 3].corners[corner % 3];
        *position = places.items[*position];
    }
    Mesh mesh = mesh_make();
    Error error;
    assert_ok(mesh_build(&sheet, &mesh, &error));
    for (int attempt = 0; attempt < 100; attempt++) {
        EdgeHandle edge = mesh_edge_from(&mesh, (uint32_t)random_index(&random, mesh.edges.count));
        NodeHandle node = mesh_node_of(&mesh, mesh_edge(&mesh, edge)->verts[0]);
        if (mesh_can_collapse(&mesh, edge, node)) {
            assert_ok(mesh_collapse(&mesh, edge, node, NULL));
        }
    }
    assert_true(mesh.nodes.count < mesh.nodes.slots);
    return mesh;
}

TEST(each_node_and_face_has_a_number_of_its_own)
{
    SCOPED(mesh_free) Mesh mesh = shuffled_sheet(20);
    SCOPED(numbering_free) Numbering numbering = {0};
    assert_ok(mesh_number(&mesh, &numbering));
    assert_int_equal(numbering.node_slots.count, mesh.nodes.count);
    assert_int_equal(numbering.face_slots.count, mesh.faces.count);
    FOR_EACH_NODE (&mesh, node) {
        int number = numbering.node_numbers.items[node.index];
        assert_true(HANDLES_EQUAL(numbered_node(&mesh, &numbering, number), node));
    }
    FOR_EACH_FACE (&mesh, face) {
        int number = numbering.face_numbers.items[face.index];
        assert_true(HANDLES_EQUAL(numbered_face(&mesh, &numbering, number), face));
    }
}

/* A cut across 64 cells meets 128 of their 8,192 faces. */
TEST(a_quarter_of_the_faces_has_nearly_the_same_quarter_of_the_nodes)
{
    SCOPED(mesh_free) Mesh mesh = shuffled_sheet(64);
    SCOPED(numbering_free) Numbering numbering = {0};
    assert_ok(mesh_number(&mesh, &numbering));
    int strays = 0;
    FOR_EACH_FACE (&mesh, face) {
        int quarter = 4 * numbering.face_numbers.items[face.index] / mesh.faces.count;
        for (int corner = 0; corner < 3; corner++) {
            NodeHandle node = mesh_node_of(&mesh, mesh_face(&mesh, face)->verts[corner]);
            strays += 4 * numbering.node_numbers.items[node.index] / mesh.nodes.count != quarter;
        }
    }
    assert_below(strays, 0.05 * 3 * mesh.faces.count);
}

TEST(a_sheet_that_is_placed_elsewhere_has_the_same_numbers)
{
    SCOPED(mesh_free) Mesh mesh = shuffled_sheet(16);
    SCOPED(numbering_free) Numbering before = {0};
    SCOPED(numbering_free) Numbering after = {0};
    assert_ok(mesh_number(&mesh, &before));
    Mat3 turn = mat3_from_euler_degrees(vec3(20, -75, 130));
    FOR_EACH_VERT (&mesh, handle) {
        Vert *vert = mesh_vert(&mesh, handle);
        vert->rest = vec3_add(mat3_apply(turn, vert->rest), vec3(12, -5, 3));
    }
    assert_ok(mesh_number(&mesh, &after));
    assert_memory_equal(before.node_slots.items, after.node_slots.items,
                        (size_t)mesh.nodes.count * sizeof(int));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_node_and_face_has_a_number_of_its_own),
        cmocka_unit_test(a_quarter_of_the_faces_has_nearly_the_same_quarter_of_the_nodes),
        cmocka_unit_test(a_sheet_that_is_placed_elsewhere_has_the_same_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
