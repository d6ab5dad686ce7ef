#include <string.h>

#include "mesh/build.h"
#include "mesh/operations/edit.h"
#include "mesh/validate.h"
#include "tests/mesh/specimens.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

static Mesh patchwork(void)
{
    Surface surface = specimen_patchwork(6);
    Mesh mesh = mesh_make();
    Error error;
    assert_ok(mesh_build(&surface, &mesh, &error));
    surface_free(&surface);
    return mesh;
}

/* The handles that an element holds side by side. */
typedef struct HandleRun {
    Arena *arena;
    size_t offset;
    int count;
} HandleRun;

/* Returns false if it happened to write what was there. */
static bool corrupt_a_handle(Mesh *mesh, Random *random)
{
    const HandleRun runs[] = {{&mesh->nodes, offsetof(Node, first_vert), 1},
                              {&mesh->verts, offsetof(Vert, node), 3},
                              {&mesh->edges, offsetof(Edge, verts), 7},
                              {&mesh->faces, offsetof(Face, verts), 6}};
    HandleRun run = runs[random_index(random, 4)];
    char *item = run.arena->items + random_index(random, run.arena->slots) * run.arena->item_bytes;
    char *field = item + run.offset + random_index(random, run.count) * sizeof(Handle);
    const Handle choices[] = {{0, 0},
                              {(uint32_t)random_index(random, 50), 1},
                              {(uint32_t)random_index(random, 50), 3},
                              {(uint32_t)random_bits(random), 1}};
    const Handle *wrong = &choices[random_index(random, 4)];
    bool differs = memcmp(field, wrong, sizeof *wrong) != 0;
    memcpy(field, wrong, sizeof *wrong);
    return differs;
}

TEST(any_one_wrong_handle_is_found)
{
    Random random = {4};
    Mesh sound = patchwork();
    Mesh broken = mesh_make();
    FindingArray findings = {0};
    for (int trial = 0; trial < 10000; trial++) {
        assert_ok(mesh_copy(&broken, &sound, NULL));
        bool corrupted = corrupt_a_handle(&broken, &random);
        assert_ok(mesh_validate(&broken, &findings));
        assert_int_equal(findings.count > 0, corrupted);
    }
    array_free(&findings);
    mesh_free(&broken);
    mesh_free(&sound);
}

TEST(a_mesh_with_many_wrong_handles_is_survived)
{
    Random random = {5};
    FindingArray findings = {0};
    for (int trial = 0; trial < 300; trial++) {
        Mesh mesh = patchwork();
        for (int i = 0; i < 3 + trial; i++) {
            corrupt_a_handle(&mesh, &random);
        }
        assert_ok(mesh_validate(&mesh, &findings));
        assert_true(findings.count > 0);
        mesh_free(&mesh);
    }
    array_free(&findings);
}

static void assert_only_finding(Mesh *mesh, ElementKind kind, const char *words)
{
    FindingArray findings = {0};
    assert_ok(mesh_validate(mesh, &findings));
    assert_int_equal(findings.count, 1);
    assert_int_equal(findings.items[0].kind, kind);
    assert_non_null(strstr(findings.items[0].words, words));
    array_free(&findings);
    mesh_free(mesh);
}

TEST(a_finding_names_the_element_and_what_is_wrong)
{
    Mesh mesh = patchwork();
    mesh_node(&mesh, mesh_node_from(&mesh, 3))->position.y = NAN;
    assert_only_finding(&mesh, ELEMENT_NODE, "not finite");

    mesh = patchwork();
    mesh_vert(&mesh, mesh_vert_from(&mesh, 3))->address.weights[0] = 2;
    assert_only_finding(&mesh, ELEMENT_VERT, "address");

    mesh = patchwork();
    Edit edit;
    assert_ok(edit_begin(&edit, &mesh, NULL, (EditRoom){.edges = 1}));
    const VertHandle *ends = mesh_edge(&mesh, mesh_edge_from(&mesh, 0))->verts;
    edit_add_edge(&edit, ends[0], ends[1], 0);
    assert_only_finding(&mesh, ELEMENT_EDGE, "same nodes");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_one_wrong_handle_is_found),
        cmocka_unit_test(a_mesh_with_many_wrong_handles_is_survived),
        cmocka_unit_test(a_finding_names_the_element_and_what_is_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
