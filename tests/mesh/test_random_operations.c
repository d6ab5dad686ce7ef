#include "mesh/build.h"
#include "mesh/operations/operations.h"
#include "tests/mesh/audit.h"
#include "tests/mesh/panels.h"
#include "tests/mesh/specimens.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

enum {
    OPERATIONS = 100000,
    OPERATIONS_A_MESH = 500, /* then a fresh one, before its faces are all slivers */
    MOST_FACES = 80,
};

typedef struct Trial {
    Random random;
    Mesh mesh;
    MeshDiff diff;
    bool flat;
    int done[4];     /* by OperationKind */
    int on_seams[4]; /* likewise */
} Trial;

static EdgeHandle random_edge(Trial *trial)
{
    uint32_t slot = (uint32_t)random_index(&trial->random, trial->mesh.edges.slots);
    EdgeHandle edge = mesh_edge_from(&trial->mesh, slot);
    return HANDLE_IS_SET(edge) ? edge : mesh_edge_from(&trial->mesh, 0);
}

/* Far enough, at times, to turn faces over: in rest space, in the world, or in both. */
static Placement random_placement(Trial *trial, const Edge *edge, double fraction)
{
    const Mesh *mesh = &trial->mesh;
    Vec3 rests[2] = {mesh_rest_of(mesh, edge->verts[0]), mesh_rest_of(mesh, edge->verts[1])};
    double reach = vec3_distance(rests[0], rests[1]) * random_between(&trial->random, 0, 0.4);
    Vec3 rest =
        vec3_add(vec3_lerp(rests[0], rests[1], fraction), random_vec3(&trial->random, reach));
    Vec3 position = vec3_add(rest, random_vec3(&trial->random, reach / 2));
    if (trial->flat) {
        rest.z = 0;
        position.z = 0;
    }
    RestPoint point = {rest, {0, {fraction, 1 - fraction, 0}}};
    return (Placement){position, {point, point}, NO_PIN, fraction};
}

static bool attempt(Trial *trial, OperationKind kind, EdgeHandle handle)
{
    Mesh *mesh = &trial->mesh;
    const Edge *edge = mesh_edge(mesh, handle);
    int end = random_index(&trial->random, 2);
    NodeHandle node = mesh_node_of(mesh, edge->verts[end]);
    Placement placement = random_placement(trial, edge, kind == OPERATION_MOVE ? end : 0.5);
    if (kind == OPERATION_SPLIT && mesh->faces.count < MOST_FACES &&
        mesh_can_split(mesh, handle, &placement)) {
        assert_ok(mesh_split(mesh, handle, &placement, &trial->diff, &node));
    } else if (kind == OPERATION_COLLAPSE && mesh_can_collapse(mesh, handle, node)) {
        assert_ok(mesh_collapse(mesh, handle, node, &trial->diff));
    } else if (kind == OPERATION_FLIP && mesh_can_flip(mesh, handle)) {
        assert_ok(mesh_flip(mesh, handle, &trial->diff, &handle));
    } else if (kind == OPERATION_MOVE && mesh_can_move(mesh, node, &placement)) {
        assert_ok(mesh_move(mesh, node, &placement, &trial->diff));
    } else {
        return false;
    }
    return true;
}

static void do_one_operation(Trial *trial)
{
    static const OperationKind KINDS[] = {OPERATION_SPLIT, OPERATION_COLLAPSE, OPERATION_COLLAPSE,
                                          OPERATION_FLIP, OPERATION_MOVE};
    mesh_diff_clear(&trial->diff);
    for (;;) {
        OperationKind kind = KINDS[random_index(&trial->random, ARRAY_LENGTH(KINDS))];
        EdgeHandle edge = random_edge(trial);
        bool seam = HANDLE_IS_SET(mesh_edge(&trial->mesh, edge)->twin);
        if (attempt(trial, kind, edge)) {
            trial->done[kind]++;
            trial->on_seams[kind] += seam;
            return;
        }
    }
}

static void assert_all_face_up(const Mesh *mesh)
{
    bool upright = true;
    FOR_EACH_FACE (mesh, face) {
        const VertHandle *verts = mesh_face(mesh, face)->verts;
        upright &= mesh_rest_cross(mesh, verts).z > 0 && mesh_world_cross(mesh, verts).z > 0;
    }
    assert_true(upright);
}

static void run_on_mesh(Trial *trial)
{
    Mesh before = mesh_make();
    Topology topology = topology_of(&trial->mesh);
    for (int i = 0; i < OPERATIONS_A_MESH; i++) {
        assert_ok(mesh_copy(&before, &trial->mesh, NULL));
        do_one_operation(trial);
        assert_valid(&trial->mesh);
        assert_diff_is_real(&before, &trial->mesh, &trial->diff);
        assert_topology(&trial->mesh, topology);
        if (trial->flat) {
            assert_all_face_up(&trial->mesh);
        }
    }
    mesh_free(&before);
}

static void start_trial(Trial *trial, int number)
{
    int kind = number % 5;
    trial->flat = kind < 2;
    Surface surface = trial->flat ? specimen_patchwork(6)
                      : kind == 2 ? specimen_tube(5, 3)
                      : kind == 3 ? specimen_torus(6, 4)
                                  : specimen_tetrahedron();
    Error error;
    assert_ok(mesh_build(&surface, &trial->mesh, &error));
    surface_free(&surface);
}

TEST(random_operations_keep_the_mesh_valid_and_report_the_real_difference)
{
    Trial trial = {.random = {2}};
    for (int number = 0; number < OPERATIONS / OPERATIONS_A_MESH; number++) {
        start_trial(&trial, number);
        run_on_mesh(&trial);
    }
    for (int kind = 0; kind < 4; kind++) {
        assert_true(trial.done[kind] > OPERATIONS / 20);
    }
    assert_true(trial.on_seams[OPERATION_SPLIT] > 500);
    assert_true(trial.on_seams[OPERATION_COLLAPSE] > 500);
    assert_int_equal(trial.on_seams[OPERATION_FLIP], 0);
    mesh_free(&trial.mesh);
    mesh_diff_free(&trial.diff);
}

/* Anywhere along the thread, or a little off it. */
static bool attempt_weld(Trial *trial, EdgeHandle handle)
{
    Mesh *mesh = &trial->mesh;
    const Edge *edge = mesh_edge(mesh, handle);
    NodeHandle gone = mesh_node_of(mesh, edge->verts[random_index(&trial->random, 2)]);
    Vec3 position = random_placement(trial, edge, random_between(&trial->random, 0, 1)).position;
    if (!mesh_can_weld(mesh, handle, gone, position)) {
        return false;
    }
    mesh_diff_clear(&trial->diff);
    assert_ok(mesh_weld(mesh, handle, gone, position, &trial->diff));
    return true;
}

/* A pillow whose rims are seams, with a few more threads between any of its positions. */
static void start_sewing(Trial *trial, int cells, int strays)
{
    Surface surface = panels_pillow(cells, 0.05);
    for (int i = 0; i < strays; i++) {
        int first = random_index(&trial->random, surface.positions.count);
        thread_add(&surface, first, random_index(&trial->random, surface.positions.count));
    }
    Error error;
    assert_ok(mesh_build(&surface, &trial->mesh, &error));
    surface_free(&surface);
    FOR_EACH_EDGE (&trial->mesh, handle) {
        Edge *edge = mesh_edge(&trial->mesh, handle);
        edge->flags |= edge_is_boundary(edge) ? EDGE_SEWN : 0;
    }
}

TEST(random_welds_among_other_operations_keep_the_mesh_valid_and_report_the_real_difference)
{
    Trial trial = {.random = {4}};
    Mesh before = mesh_make();
    int welds = 0;
    int twins = 0;
    for (int number = 0; number < 120; number++) {
        start_sewing(&trial, 1 + number % 3, number % 2 * 4);
        for (int i = 0; i < 200; i++) {
            assert_ok(mesh_copy(&before, &trial.mesh, NULL));
            if (attempt_weld(&trial, random_edge(&trial))) {
                assert_int_equal(trial.mesh.nodes.count, before.nodes.count - 1);
                assert_int_equal(trial.mesh.verts.count, before.verts.count);
                assert_int_equal(trial.mesh.faces.count, before.faces.count);
                welds++;
            } else {
                do_one_operation(&trial);
            }
            assert_valid(&trial.mesh);
            assert_diff_is_real(&before, &trial.mesh, &trial.diff);
        }
        FOR_EACH_EDGE (&trial.mesh, edge) {
            twins += HANDLE_IS_SET(mesh_edge(&trial.mesh, edge)->twin);
        }
    }
    assert_true(welds > 500);
    assert_true(twins > 200);
    mesh_free(&before);
    mesh_free(&trial.mesh);
    mesh_diff_free(&trial.diff);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_operations_keep_the_mesh_valid_and_report_the_real_difference),
        cmocka_unit_test(
            random_welds_among_other_operations_keep_the_mesh_valid_and_report_the_real_difference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
