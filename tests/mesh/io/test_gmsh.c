#include <string.h>

#include "base/os/file.h"
#include "mesh/io/gmsh/gmsh.h"
#include "mesh/tetrahedra/repair.h"
#include "tests/mesh/tetrahedra/bodies.h"
#include "tests/support/scratch.h"

#define FIXTURE(name) PLEAT_SOURCE_DIR "/tests/mesh/io/fixtures/" name

#define FORMAT_2 "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n"
#define FORMAT_4 "$MeshFormat\n4.1 0 8\n$EndMeshFormat\n"
#define NODES_2 "$Nodes\n4\n1 0 0 0\n2 1 0 0\n3 0 1 0\n4 0 0 1\n$EndNodes\n"
#define ELEMENT_2(line) "$Elements\n1\n" line "\n$EndElements\n"

static const char *const FIXTURES[] = {FIXTURE("block_22.msh"), FIXTURE("block_22_binary.msh"),
                                       FIXTURE("block_41.msh"), FIXTURE("block_41_binary.msh"),
                                       FIXTURE("block_41_order_2.msh")};

static Status parse(const char *bytes, size_t count, SolidMesh *mesh, Error *error)
{
    CharArray copy = {0};
    assert_ok(array_append(&copy, bytes, count));
    Status status = gmsh_parse(&copy, "a.msh", mesh, error);
    array_free(&copy);
    return status;
}

static void assert_is_the_corner(const char *bytes, size_t count)
{
    static const Vec3 CORNERS[4] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    SolidMesh mesh = {0};
    Error error;
    if (parse(bytes, count, &mesh, &error) != STATUS_OK) {
        fail_msg("%s", error.message);
    }
    Vec3 corners[4];
    assert_int_equal(mesh.tetrahedra.count, 1);
    tetrahedron_corners(mesh.tetrahedra.items[0].nodes, mesh.positions.items, corners);
    assert_memory_equal(corners, CORNERS, sizeof corners);
    solid_mesh_free(&mesh);
}

TEST(every_dialect_gives_the_same_tetrahedron)
{
    const char *const dialects[] = {
        FORMAT_2 NODES_2 ELEMENT_2("1 4 2 0 1 1 2 3 4"),
        "\xEF\xBB\xBF$MeshFormat\r\n2 0 8\r\n$EndMeshFormat\r" NODES_2
        "\n\n$Elements \n 1\n\t9 4 0 1 2 3 4 \n$EndElements",
        "$Comments\nabout $Nodes\n$EndComments\n" FORMAT_2 NODES_2
        "$Elements\n3\n1 15 0 1\n2 2 1 7 1 2 3\n3 4 4 1 1 1 -2 1 2 3 "
        "4\n$EndElements\n$Surface\n1\n$EndSurface\n",
        FORMAT_2 "$Nodes\n5\n90 0 0 1\n7 0 1e0 0\n8 5 5 5\n5000000000 0 0 0\n0 +1. 0 "
                 "0\n$EndNodes\n" ELEMENT_2("1 11 0 5000000000 0 7 90 8 8 8 8 8 8"),
        FORMAT_4
        "$Nodes\n3 4 2 9\n0 1 0 0\n1 1 1 2\n9\n2\n0 0 1 0.5\n1 0 0 0.25\n3 1 0 2\n4 3\n0 0 0\n0 1 "
        "0\n$EndNodes\n$Elements\n2 2 1 2\n1 1 1 1\n1 9 2\n3 1 4 1\n2 4 2 3 9\n$EndElements\n",
    };
    for (int index = 0; index < ARRAY_LENGTH(dialects); index++) {
        assert_is_the_corner(dialects[index], strlen(dialects[index]));
    }
}

#define BIG(last) "\0\0\0" last
#define BIG_ZERO "\0\0\0\0\0\0\0\0"
#define BIG_ONE "\x3F\xF0\0\0\0\0\0\0"

TEST(a_big_endian_file_reads)
{
    /* clang-format off */
    static const char BYTES[] = "$MeshFormat\n2.2 1 8\n" BIG("\1") "\n$EndMeshFormat\n$Nodes\n4\n"
        BIG("\1") BIG_ZERO BIG_ZERO BIG_ZERO BIG("\2") BIG_ONE BIG_ZERO BIG_ZERO
        BIG("\3") BIG_ZERO BIG_ONE BIG_ZERO BIG("\4") BIG_ZERO BIG_ZERO BIG_ONE
        "\n$EndNodes\n$Elements\n1\n" BIG("\4") BIG("\1") BIG("\0")
        BIG("\1") BIG("\1") BIG("\2") BIG("\3") BIG("\4") "\n$EndElements\n";
    /* clang-format on */
    assert_is_the_corner(BYTES, sizeof BYTES - 1);
}

TEST(what_gmsh_wrote_is_the_block_that_it_meshed)
{
    for (int index = 0; index < ARRAY_LENGTH(FIXTURES); index++) {
        SolidMesh mesh = {0};
        Surface boundary = {0};
        IntArray nodes = {0};
        WarningArray warnings = {0};
        Error error;
        assert_ok(gmsh_read(FIXTURES[index], &mesh, &error));
        assert_ok(solid_mesh_repair(&mesh, "a.msh", &warnings, &error));
        assert_ok(solid_mesh_surface(&mesh, mesh.positions.items, &boundary, &nodes));
        assert_int_equal(warnings.count, 0);
        assert_near(solid_mesh_volume(&mesh), 2, 1e-12);
        assert_near(surface_area(&boundary), 10, 1e-12);
        array_free(&nodes);
        surface_free(&boundary);
        solid_mesh_free(&mesh);
    }
}

TEST(a_file_that_is_cut_short_anywhere_is_refused)
{
    for (int index = 0; index < ARRAY_LENGTH(FIXTURES); index++) {
        CharArray bytes = {0};
        Error error;
        assert_ok(file_read(FIXTURES[index], LARGEST_FILE_BYTES, &bytes, &error));
        for (int count = 0; count < bytes.count - 1; count += 7) {
            SolidMesh mesh = {0};
            assert_int_equal(parse(bytes.items, (size_t)count, &mesh, &error), STATUS_BAD_INPUT);
            assert_contains(error.message, "a.msh:");
            assert_null(mesh.positions.items);
        }
        array_free(&bytes);
    }
}

TEST(errors_name_the_line_and_the_cause)
{
    const char *const cases[][2] = {
        {"v 0 0 0\n", "a.msh:1: found \"v\" where the name of a Gmsh section"},
        {"$MeshFormat\n4 0 8\n", "a.msh:2: is Gmsh's version 4; save it as version 4.1 or 2.2"},
        {"$NOD\n1\n", "has no $MeshFormat"},
        {"$MeshFormat\n4.1 1 8\n$EndMeshFormat\n", "says that it is binary, but its data is not"},
        {FORMAT_2 "$Nodes\n1\n1 0 nan 0\n", "a.msh:6: found \"nan\" where a coordinate should be"},
        {FORMAT_2 "$Nodes\n1\n1 0 1e999 0\n", "a.msh:6: a coordinate is too large"},
        {FORMAT_2 "$Nodes\n2\n1 0 0\n2 0 0 0\n", "a.msh:6: a coordinate is missing"},
        {FORMAT_2 "$Nodes\n99999999999\n", "a.msh:5: the number of nodes is 99999999999, but must"},
        {FORMAT_2 "$Nodes\n1\n1 0 0 0\n2 0 0 0\n", "a.msh:7: $EndNodes should be here"},
        {FORMAT_2 "$Nodes\n2\n1 0 0 0\n1 0 0 1\n$EndNodes\n$Elements\n", "have the tag 1"},
        {FORMAT_2 NODES_2 ELEMENT_2("1 4 0 1 2 3 5"), "a.msh:13: an element uses node 5, which"},
        {FORMAT_2 NODES_2 ELEMENT_2("1 4 0 1 2 3"), "a.msh:13: an element's node is missing"},
        {FORMAT_2 NODES_2 ELEMENT_2("1 92 0 1 2 3"), "a.msh:13: elements of type 92 are not known"},
        {FORMAT_2 NODES_2 ELEMENT_2("1 2 0 1 2 3"), "a.msh: has no tetrahedra"},
        {FORMAT_2 "$Entities\n1\n", "a.msh:5: $Entities has no $EndEntities"},
    };
    for (int index = 0; index < ARRAY_LENGTH(cases); index++) {
        SolidMesh mesh = {0};
        Error error;
        assert_int_equal(parse(cases[index][0], strlen(cases[index][0]), &mesh, &error),
                         STATUS_BAD_INPUT);
        assert_contains(error.message, cases[index][1]);
    }
}

TEST(a_written_mesh_reads_back_bit_for_bit)
{
    Surface ball = body_ball(8);
    SolidMesh mesh = body_fill(&ball, 0.4, NULL);
    SolidMesh back = {0};
    CharArray text = {0};
    Error error;
    assert_ok(gmsh_print(&mesh, &text));
    assert_ok(gmsh_parse(&text, "a.msh", &back, &error));
    assert_ok(solid_mesh_connect(&back, &error));
    assert_int_equal(back.positions.count, mesh.positions.count);
    assert_int_equal(back.tetrahedra.count, mesh.tetrahedra.count);
    assert_memory_equal(back.positions.items, mesh.positions.items,
                        mesh.positions.count * sizeof(Vec3));
    assert_memory_equal(back.tetrahedra.items, mesh.tetrahedra.items,
                        mesh.tetrahedra.count * sizeof(Tetrahedron));
    array_free(&text);
    solid_mesh_free(&back);
    solid_mesh_free(&mesh);
    surface_free(&ball);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_dialect_gives_the_same_tetrahedron),
        cmocka_unit_test(a_big_endian_file_reads),
        cmocka_unit_test(what_gmsh_wrote_is_the_block_that_it_meshed),
        cmocka_unit_test(a_file_that_is_cut_short_anywhere_is_refused),
        cmocka_unit_test(errors_name_the_line_and_the_cause),
        cmocka_unit_test(a_written_mesh_reads_back_bit_for_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
