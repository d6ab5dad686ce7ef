#include <string.h>

#include "mesh/build.h"
#include "mesh/io/snapshot/fields.h"
#include "mesh/io/snapshot/recorder.h"
#include "mesh/io/snapshot/snapshot.h"
#include "mesh/operations/operations.h"
#include "tests/mesh/audit.h"
#include "tests/mesh/io/snapshot_export.h"
#include "tests/mesh/specimens.h"
#include "tests/support/random.h"
#include "tests/support/scratch.h"

#define FIRST_FILE "frame_0000007_cloth_0002_part_00000.msgpack"

enum {
    OPERATIONS = 120
};

typedef struct Bench {
    Path scratch;
    Surface input;
    Mesh mesh;
    SnapshotRecorder *recorder;
    Random random;
    Snapshot snapshot;
    Error error;
} Bench;

static void begin(Bench *bench)
{
    bench->scratch = scratch_make();
    bench->input = specimen_torus(8, 6);
    bench->mesh = mesh_make();
    assert_ok(mesh_build(&bench->input, &bench->mesh, &bench->error));
    assert_ok(snapshot_recorder_create(bench->scratch.text, &bench->recorder, &bench->error));
    assert_ok(snapshot_recorder_begin(bench->recorder, (SnapshotSubject){7, 2, &bench->input, 0},
                                      &bench->mesh));
}

static void end_and_open(Bench *bench)
{
    assert_ok(snapshot_recorder_end(bench->recorder, &bench->mesh));
    assert_ok(snapshot_open(scratch_path(&bench->scratch, FIRST_FILE).text, &bench->snapshot,
                            &bench->error));
}

static void finish(Bench *bench)
{
    snapshot_close(&bench->snapshot);
    snapshot_recorder_free(bench->recorder);
    mesh_free(&bench->mesh);
    surface_free(&bench->input);
    scratch_remove(&bench->scratch);
}

static bool try_operation(Mesh *mesh, const Operation *operation, MeshDiff *diff)
{
    EdgeHandle edge = operation->edge;
    const VertHandle *ends = mesh_edge(mesh, edge)->verts;
    NodeHandle node = mesh_node_of(mesh, ends[0]);
    if (operation->kind == OPERATION_COLLAPSE) {
        return mesh_can_collapse(mesh, edge, node) &&
               mesh_collapse(mesh, edge, node, diff) == STATUS_OK;
    }
    if (operation->kind == OPERATION_FLIP) {
        return mesh_can_flip(mesh, edge) && mesh_flip(mesh, edge, diff, &edge) == STATUS_OK;
    }
    Vec3 middle = vec3_lerp(mesh_rest_of(mesh, ends[0]), mesh_rest_of(mesh, ends[1]), 0.5);
    RestPoint point = {middle, mesh_vert(mesh, ends[0])->address};
    Placement placement = {middle, {point, point}, NO_PIN, 0.5};
    return mesh_can_split(mesh, edge, &placement) &&
           mesh_split(mesh, edge, &placement, diff, &node) == STATUS_OK;
}

static Operation operate(Bench *bench)
{
    Mesh *mesh = &bench->mesh;
    MeshDiff diff = {0};
    Operation operation = {0};
    do {
        operation.kind = random_index(&bench->random, OPERATION_MOVE);
        operation.edge = mesh_edge_from(mesh, random_index(&bench->random, mesh->edges.count));
    } while (!try_operation(mesh, &operation, &diff));
    MeshWatcher watcher = snapshot_recorder_watcher(bench->recorder);
    assert_ok(watcher.operation_done(watcher.context, mesh, &operation, &diff));
    mesh_diff_free(&diff);
    return operation;
}

static void assert_same_elements(const Mesh *read, const Mesh *real)
{
    for (ElementKind kind = 0; kind < ELEMENT_KINDS; kind++) {
        const Arena *arena = mesh_arena(real, kind);
        assert_int_equal(mesh_arena(read, kind)->count, arena->count);
        for (Handle handle = arena_first_from(arena, 0); HANDLE_IS_SET(handle);
             handle = arena_first_from(arena, handle.index + 1)) {
            assert_true(arena_holds(mesh_arena(read, kind), handle));
            Record got = record_in_slot(mesh_arena(read, kind), handle.index);
            Record wanted = record_in_slot(arena, handle.index);
            for (const StoredField *field = element_fields(kind); field->name; field++) {
                assert_true(records_agree(&got, &wanted, field));
            }
        }
    }
}

TEST(every_step_is_rebuilt_exactly_in_any_order)
{
    Bench bench = {0};
    Mesh meshes[OPERATIONS + 1] = {0};
    Operation operations[OPERATIONS + 1];
    begin(&bench);
    for (int step = 0; step <= OPERATIONS; step++) {
        operations[step] = step > 0 ? operate(&bench) : (Operation){0};
        assert_ok(mesh_copy(&meshes[step], &bench.mesh, NULL));
    }
    end_and_open(&bench);
    Snapshot *snapshot = &bench.snapshot;
    assert_true(snapshot->frame == 7 && snapshot->cloth == 2 && !snapshot->altered);
    assert_int_equal(snapshot->steps, OPERATIONS);
    for (int visit = 0; visit <= OPERATIONS; visit++) {
        int step = visit * 7 % (OPERATIONS + 1);
        assert_ok(snapshot_seek(snapshot, step, &bench.error));
        assert_same_elements(&snapshot->mesh, &meshes[step]);
        assert_int_equal(snapshot->has_operation, step > 0);
        assert_int_equal(snapshot->operation.kind, operations[step].kind);
        assert_true(HANDLES_EQUAL(snapshot->operation.edge, operations[step].edge));
        assert_diff_covers(&meshes[int_max(step - 1, 0)], &meshes[step], &snapshot->diff);
    }
    for (int step = 0; step <= OPERATIONS; step++) {
        mesh_free(&meshes[step]);
    }
    finish(&bench);
}

TEST(what_changes_between_operations_gets_a_step_of_its_own)
{
    Bench bench = {0};
    begin(&bench);
    operate(&bench);
    FOR_EACH_VERT (&bench.mesh, vert) {
        mesh_vert(&bench.mesh, vert)->sizing.xy = 0.1;
    }
    operate(&bench);
    Mesh resized = {0};
    assert_ok(mesh_copy(&resized, &bench.mesh, NULL));
    mesh_node(&bench.mesh, mesh_node_from(&bench.mesh, 0))->position = vec3(-0.0, NAN, 1e300);
    end_and_open(&bench);

    assert_int_equal(bench.snapshot.steps, 4);
    assert_ok(snapshot_seek(&bench.snapshot, 2, &bench.error));
    assert_false(bench.snapshot.has_operation);
    assert_ok(snapshot_seek(&bench.snapshot, 3, &bench.error));
    assert_same_elements(&bench.snapshot.mesh, &resized);
    assert_ok(snapshot_seek(&bench.snapshot, 4, &bench.error));
    assert_same_elements(&bench.snapshot.mesh, &bench.mesh);
    mesh_free(&resized);
    finish(&bench);
}

TEST(a_failed_validation_dumps_the_mesh)
{
    Bench bench = {0};
    begin(&bench);
    SnapshotSubject subject = {7, 2, &bench.input, 0};
    assert_ok(snapshot_if_invalid(&bench.mesh, subject, bench.scratch.text, &bench.error));
    mesh_face(&bench.mesh, mesh_face_from(&bench.mesh, 3))->verts[0].generation += 2;
    mesh_vert(&bench.mesh, mesh_vert_from(&bench.mesh, 0))->address.face = 9999;
    assert_int_equal(snapshot_if_invalid(&bench.mesh, subject, bench.scratch.text, &bench.error),
                     STATUS_FAILED);
    Path path = scratch_path(&bench.scratch, "frame_0000007_cloth_0002_was_invalid.msgpack");
    assert_contains(bench.error.message, "face slot 3 refers to vert");
    assert_contains(bench.error.message, path.text);

    assert_ok(snapshot_open(path.text, &bench.snapshot, &bench.error));
    assert_same_elements(&bench.snapshot.mesh, &bench.mesh);
    Surface surface = {0};
    assert_ok(snapshot_export(&bench.snapshot, &surface));
    assert_int_equal(surface.faces.count, bench.input.faces.count - 1);
    surface_free(&surface);
    finish(&bench);
}

/* Only padding is left over: at most one gap of 4 bytes, before a double. */
TEST(every_field_of_every_element_is_stored)
{
    Mesh mesh = mesh_make();
    for (ElementKind kind = 0; kind < ELEMENT_KINDS; kind++) {
        Record record;
        memset(&record, 0, sizeof record);
        for (const StoredField *field = element_fields(kind); field->name; field++) {
            for (int index = 0; index < field->count; index++) {
                record_set(&record, field, index, (StoredValue){.handle = {~0U, ~0U}});
            }
        }
        int left_out = 0;
        for (size_t byte = 0; byte < mesh_arena(&mesh, kind)->item_bytes; byte++) {
            left_out += ((const char *)&record)[byte] == 0;
        }
        assert_in_range(left_out, 0, kind == ELEMENT_VERT ? 4 : 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_step_is_rebuilt_exactly_in_any_order),
        cmocka_unit_test(what_changes_between_operations_gets_a_step_of_its_own),
        cmocka_unit_test(a_failed_validation_dumps_the_mesh),
        cmocka_unit_test(every_field_of_every_element_is_stored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
