#include "cloth/remeshing/editor.h"
#include "mesh/adjacency.h"
#include "mesh/checksum.h"
#include "tests/simulation/stage.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

static const Vec3 NO_TURN = {0, 0, 0};

enum {
    MIDDLE = 4 /* of a sheet of two cells by two */
};

/* A tent 2 cm high, whose middle Node is its peak. */
static void add_tent(Stage *stage)
{
    Surface tent = stage_sheet(0.1, 0.1, 2, 2);
    tent.positions.items[MIDDLE].z = 0.02;
    stage_add_cloth(stage, tent, REST_UV, NULL);
}

static void add_speck(Stage *stage, Vec3 centre)
{
    stage_add_collider(stage, stage_moved(box_surface(vec3(0.001, 0.001, 0.001)), NO_TURN, centre));
}

static Operation operation_on(const Stage *stage, OperationKind kind, const int nodes[4])
{
    const Mesh *mesh = &stage->state.meshes.items[0];
    Operation operation = {.kind = kind};
    for (int end = 0; end < 2; end++) {
        operation.ends[end] = mesh_node_from(mesh, (uint32_t)nodes[end]);
        operation.wings[end] = mesh_node_from(mesh, (uint32_t)nodes[2 + end]);
    }
    operation.edge = mesh_edge_between(mesh, operation.ends[0], operation.ends[1]);
    operation.position = mesh_node(mesh, operation.ends[1])->position;
    return operation;
}

/* Of the ridge from the tent's corner to its peak. Frees the stage. */
static bool allows(Stage *stage, OperationKind kind, double bulge)
{
    stage_open(stage, NULL);
    Operation operation = operation_on(stage, kind, (int[]){MIDDLE, 0, 1, 3});
    if (kind == OPERATION_SPLIT) {
        operation.position = vec3(-0.025, -0.025, 0.01 + bulge);
    }
    Editor editor = {0};
    assert_ok(editor_init(&editor, &stage->world));
    assert_ok(editor_begin(&editor, &stage->state));
    RemeshJob job = editor_job(&editor, &stage->state, 0, (MeshWatcher){0});
    bool allowed = job.guard.allows(job.guard.context, &stage->state.meshes.items[0], &operation);
    editor_free(&editor);
    stage_free(stage);
    return allowed;
}

static bool allows_by_speck(OperationKind kind, double bulge, Vec3 speck)
{
    Stage stage = {0};
    add_tent(&stage);
    add_speck(&stage, speck);
    return allows(&stage, kind, bulge);
}

TEST(no_operation_jumps_over_a_small_collider)
{
    Vec3 under_ridge = vec3(-0.025, -0.025, 0.005);
    Vec3 far_under = vec3(-0.025, -0.025, -0.01);
    assert_false(allows_by_speck(OPERATION_COLLAPSE, 0, under_ridge));
    assert_false(allows_by_speck(OPERATION_FLIP, 0, under_ridge));
    assert_false(allows_by_speck(OPERATION_SPLIT, -0.01, under_ridge));
    assert_true(allows_by_speck(OPERATION_COLLAPSE, 0, far_under));
    assert_true(allows_by_speck(OPERATION_FLIP, 0, far_under));
    assert_true(allows_by_speck(OPERATION_SPLIT, -0.01, far_under));
}

TEST(a_narrow_gap_may_widen_or_stay_but_not_narrow)
{
    Vec3 close_under_ridge = vec3(-0.025, -0.025, 0.0088);
    assert_true(allows_by_speck(OPERATION_SPLIT, 0, close_under_ridge));
    assert_true(allows_by_speck(OPERATION_SPLIT, 0.0001, close_under_ridge));
    assert_false(allows_by_speck(OPERATION_SPLIT, -0.0001, close_under_ridge));
}

TEST(a_split_does_not_bulge_into_a_plane)
{
    for (int deep = 0; deep < 2; deep++) {
        Stage stage = {0};
        add_tent(&stage);
        stage_add_plane(&stage, vec3(0, 0, -0.002), vec3(0, 0, 1));
        assert_int_equal(allows(&stage, OPERATION_SPLIT, deep ? -0.0115 : -0.0105), !deep);
    }
}

TEST(a_collider_that_is_crossed_already_is_no_obstacle)
{
    Stage stage = {0};
    add_tent(&stage);
    stage_add_collider(&stage, stage_moved(stage_sheet(1, 1, 1, 1), NO_TURN, vec3(0, 0, 0.011)));
    assert_true(allows(&stage, OPERATION_COLLAPSE, 0));
}

/* Frees the piece. */
static void add_piece(Surface *surface, Surface piece)
{
    int first = surface->positions.count;
    assert_ok(array_append(&surface->positions, piece.positions.items, piece.positions.count));
    assert_ok(array_append(&surface->uvs, piece.uvs.items, piece.positions.count));
    for (int face = 0; face < piece.faces.count; face++) {
        const int *corners = piece.faces.items[face].corners;
        Triangle shifted = {{first + corners[0], first + corners[1], first + corners[2]}};
        assert_ok(array_push(&surface->faces, shifted));
        assert_ok(array_push(&surface->face_uvs, shifted));
    }
    surface_free(&piece);
}

/* Two layers of one cloth bulge 5 mm towards each other. Each alone is free to. */
static Verdict verdict_on_second_bulge(double gap)
{
    Stage stage = {0};
    Surface layers = stage_sheet(0.1, 0.1, 2, 2);
    int upper = layers.positions.count;
    add_piece(&layers, stage_moved(stage_sheet(0.1, 0.1, 2, 2), NO_TURN, vec3(0, 0, gap)));
    stage_add_cloth(&stage, layers, REST_SHAPE, NULL);
    stage_open(&stage, NULL);
    Editor editor = {0};
    assert_ok(editor_init(&editor, &stage.world));
    assert_ok(editor_begin(&editor, &stage.state));
    RemeshJob job = editor_job(&editor, &stage.state, 0, (MeshWatcher){0});
    Proposal proposals[2];
    for (int layer = 0; layer < 2; layer++) {
        int first = layer * upper;
        Operation split = operation_on(&stage, OPERATION_SPLIT,
                                       (int[]){first + MIDDLE, first, first + 1, first + 3});
        split.position = vec3(-0.025, -0.025, layer ? gap - 0.005 : 0.005);
        assert_true(job.guard.allows(job.guard.context, job.mesh, &split));
        Bounds faces = {vec3(-0.05, -0.05, layer * gap), vec3(0, 0, layer * gap)};
        proposals[layer] = (Proposal){split, bounds_with(faces, split.position), VERDICT_OPEN};
    }
    assert_ok(job.guard.judge(job.guard.context, job.mesh, proposals, 2));
    assert_int_equal(proposals[0].verdict, VERDICT_ALLOWED);
    editor_free(&editor);
    stage_free(&stage);
    return proposals[1].verdict;
}

TEST(of_two_operations_that_could_meet_the_second_is_left_open)
{
    assert_int_equal(verdict_on_second_bulge(0.008), VERDICT_OPEN);
    assert_int_equal(verdict_on_second_bulge(0.0102), VERDICT_OPEN);
    assert_int_equal(verdict_on_second_bulge(0.02), VERDICT_ALLOWED);
}

static double wave(Vec3 at)
{
    return 0.012 * sin(at.x * 70) * cos(at.y * 50);
}

/* Wavy layers 1.5 mm apart: two of one cloth, another cloth, and a collider. */
static void open_layers(Stage *stage, double shift)
{
    Surface layers[4];
    for (int layer = 0; layer < 4; layer++) {
        layers[layer] = stage_sheet(0.12, 0.12, 15, 15);
        for (int point = 0; point < layers[layer].positions.count; point++) {
            Vec3 *at = &layers[layer].positions.items[point];
            *at = vec3(at->x + shift, at->y, wave(*at) + 0.0015 * layer);
            layers[layer].uvs.items[point].x += layer;
        }
    }
    add_piece(&layers[0], layers[1]);
    stage_add_cloth(stage, layers[0], REST_UV, NULL);
    stage_add_cloth(stage, layers[2], REST_UV, NULL);
    stage_key(stage_add_collider(stage, layers[3]), vec3(0, 0, 0), NO_TURN);
    stage_open(stage, NULL);
    stage->state.frame = 1;
}

static Status count_operation(void *context, const Mesh *mesh, const Operation *operation,
                              const MeshDiff *diff)
{
    (void)mesh;
    (void)diff;
    ((int *)context)[operation->kind]++;
    return STATUS_OK;
}

static void remesh_at_random(Stage *stage, Editor *editor, Random *random, MeshWatcher watcher)
{
    Remesher *remesher = NULL;
    assert_ok(remesher_create(&remesher));
    if (editor) {
        assert_ok(editor_begin(editor, &stage->state));
    }
    for (int cloth = 0; cloth < stage->model.cloths.count; cloth++) {
        RemeshJob job = {.mesh = &stage->state.meshes.items[cloth],
                         .reference = stage->model.cloths.items[cloth].reference,
                         .settings = stage->model.cloths.items[cloth].remesh,
                         .buckling = 1,
                         .pool = stage->world.pool,
                         .watcher = watcher};
        job.settings.min_edge = random_between(random, 0.006, 0.03);
        job.settings.max_angle = random_between(random, 0.2, 1.5);
        if (editor) {
            guard_attach(&editor->guard, cloth, &job);
        }
        Error error;
        assert_ok(remesh_adapt(remesher, &job, &error));
    }
    remesher_free(remesher);
    stage_reload(stage);
}

TEST(guarded_remeshing_of_close_layers_makes_no_crossing_where_unguarded_does)
{
    for (int trial = 0; trial < 3; trial++) {
        bool guarded = trial > 0;
        Stage stage = {0};
        open_layers(&stage, trial == 2 ? 1000 : 0);
        Editor editor = {0};
        assert_ok(editor_init(&editor, &stage.world));
        Random random = {(uint64_t)trial};
        int counts[4] = {0};
        int crossings = 0;
        for (int round = 0; round < 8; round++) {
            remesh_at_random(&stage, guarded ? &editor : NULL, &random,
                             (MeshWatcher){.operation_done = count_operation, .context = counts});
            crossings += stage_crossings(&stage, stage.from.items);
        }
        assert_int_equal(crossings == 0, guarded);
        assert_true(counts[OPERATION_SPLIT] > 20);
        assert_true(counts[OPERATION_COLLAPSE] > 20);
        assert_true(counts[OPERATION_FLIP] > 20);
        stage_sweep(&stage, 1);
        for (int contact = 0; guarded && contact < stage.contacts.count; contact++) {
            assert_below(0.4 * stage.contacts.items[contact].gap,
                         stage.contacts.items[contact].distance);
        }
        editor_free(&editor);
        stage_free(&stage);
    }
}

TEST(guarded_remeshing_gives_the_same_bytes_at_any_thread_count)
{
    const int threads[] = {1, 2, 5};
    uint64_t checksums[3] = {0};
    for (int trial = 0; trial < 3; trial++) {
        Stage stage = {0};
        open_layers(&stage, 0);
        Pool *own = stage.world.pool;
        assert_ok(pool_create(threads[trial], &stage.world.pool));
        Editor editor = {0};
        assert_ok(editor_init(&editor, &stage.world));
        Random random = {1};
        for (int round = 0; round < 4; round++) {
            remesh_at_random(&stage, &editor, &random, (MeshWatcher){0});
            checksums[trial] = array_checksum(&stage.from, checksums[trial]);
            checksums[trial] = mesh_layout_checksum(stage.state.meshes.items, checksums[trial]);
        }
        assert_int_equal(checksums[trial], checksums[0]);
        editor_free(&editor);
        pool_free(stage.world.pool);
        stage.world.pool = own;
        stage_free(&stage);
    }
}

/* Moves a few Nodes at a time, as far as they are free to go. */
static void crumple(Stage *stage, Random *random)
{
    for (int move = 0; move < 40; move++) {
        Vec3 centre = stage->from.items[random_index(random, stage->from.count)];
        Vec3 push = vec3_add_scaled(random_vec3(random, 0.02), centre, -0.3);
        for (int point = 0; point < stage->from.count; point++) {
            double share = larger(1 - vec3_distance(stage->from.items[point], centre) / 0.03, 0);
            stage->to.items[point] = vec3_add_scaled(stage->from.items[point], push, share);
        }
        stage_sweep(stage, 1);
        double time_of_impact = stage_time_of_impact(stage);
        for (int point = 0; point < stage->from.count; point++) {
            Vec3 *at = &stage->from.items[point];
            *at = vec3_lerp(*at, stage->to.items[point], time_of_impact);
        }
    }
    Mesh *mesh = &stage->state.meshes.items[0];
    SCOPED(numbering_free) Numbering numbering = {0};
    assert_ok(mesh_number(mesh, &numbering));
    FOR_EACH_NODE (mesh, node) {
        mesh_node(mesh, node)->position =
            stage->from.items[numbering.node_numbers.items[node.index]];
    }
}

TEST(guarded_remeshing_of_a_crumpled_sheet_makes_no_crossing)
{
    int counts[4] = {0};
    for (uint64_t seed = 0; seed < 2; seed++) {
        Stage stage = {0};
        stage_add_cloth(&stage, stage_sheet(0.1, 0.1, 6, 6), REST_UV, NULL);
        stage_open(&stage, NULL);
        stage.state.frame = 1;
        Editor editor = {0};
        assert_ok(editor_init(&editor, &stage.world));
        Random random = {seed};
        for (int round = 0; round < 10; round++) {
            crumple(&stage, &random);
            remesh_at_random(&stage, &editor, &random,
                             (MeshWatcher){.operation_done = count_operation, .context = counts});
            assert_int_equal(stage_crossings(&stage, stage.from.items), 0);
        }
        editor_free(&editor);
        stage_free(&stage);
    }
    assert_true(counts[OPERATION_SPLIT] > 20);
    assert_true(counts[OPERATION_COLLAPSE] > 20);
    assert_true(counts[OPERATION_FLIP] > 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_operation_jumps_over_a_small_collider),
        cmocka_unit_test(a_narrow_gap_may_widen_or_stay_but_not_narrow),
        cmocka_unit_test(a_split_does_not_bulge_into_a_plane),
        cmocka_unit_test(a_collider_that_is_crossed_already_is_no_obstacle),
        cmocka_unit_test(of_two_operations_that_could_meet_the_second_is_left_open),
        cmocka_unit_test(guarded_remeshing_gives_the_same_bytes_at_any_thread_count),
        cmocka_unit_test(guarded_remeshing_of_a_crumpled_sheet_makes_no_crossing),
        cmocka_unit_test(guarded_remeshing_of_close_layers_makes_no_crossing_where_unguarded_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
