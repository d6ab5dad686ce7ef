#include "cloth/remeshing/editor.h"
#include "mesh/adjacency.h"
#include "tests/simulation/stage.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

enum {
    CELLS = 6,
    ROW = CELLS + 1
};

/* Two squares side by side, whose seam runs along y. Moves the second by `shift` from touching. */
static Surface sewn_pair(double side, Vec3 shift)
{
    Surface surface =
        stage_moved(stage_sheet(side, side, CELLS, CELLS), vec3(0, 0, 0), vec3(-side / 2, 0, 0));
    int faces = surface.faces.count;
    for (int index = 0; index < ROW * ROW; index++) {
        Vec3 position = vec3_add(surface.positions.items[index], vec3_add(shift, vec3(side, 0, 0)));
        Vec2 uv = surface.uvs.items[index];
        assert_ok(array_push(&surface.positions, position));
        assert_ok(array_push(&surface.uvs, uv));
    }
    for (int face = 0; face < faces; face++) {
        Triangle copy = surface.faces.items[face];
        for (int corner = 0; corner < 3; corner++) {
            copy.corners[corner] += ROW * ROW;
        }
        assert_ok(array_push(&surface.faces, copy));
        assert_ok(array_push(&surface.face_uvs, copy));
    }
    for (int row = 0; row < ROW; row++) {
        assert_ok(array_push(&surface.threads, (Segment){{row * ROW + CELLS, (ROW + row) * ROW}}));
    }
    return surface;
}

/* Welds the first cloth, and returns how many threads are left. */
static int weld(Stage *stage)
{
    Editor editor = {0};
    Error error;
    RemeshJob job = {.mesh = &stage->state.meshes.items[0],
                     .reference = stage->model.cloths.items[0].reference,
                     .settings = {.mode = REMESH_OFF}};
    assert_ok(editor_init(&editor, &stage->world));
    assert_ok(editor_begin(&editor, &stage->state));
    guard_attach(&editor.guard, 0, &job);
    assert_ok(remesh_weld(editor.remesher, &job, 1, &error));
    editor_free(&editor);
    stage_reload(stage);
    int threads = 0;
    FOR_EACH_EDGE (job.mesh, edge) {
        threads += edge_is_thread(mesh_edge(job.mesh, edge));
    }
    return threads;
}

TEST(seams_weld_whether_they_arrive_apart_or_overlapping)
{
    const Vec3 shifts[] = {{0.002, 0, 0}, {0, 0, 0.001}, {-0.004, 0.001, 0.001}};
    for (int i = 0; i < ARRAY_LENGTH(shifts); i++) {
        Stage stage = {0};
        stage_add_cloth(&stage, sewn_pair(0.06, shifts[i]), REST_UV, NULL);
        stage_open(&stage, NULL);
        assert_int_equal(weld(&stage), 0);
        assert_int_equal(stage_crossings(&stage, stage.from.items), 0);
        stage_free(&stage);
    }
}

TEST(a_seam_does_not_weld_through_what_lies_in_it)
{
    for (int is_cloth = 0; is_cloth < 2; is_cloth++) {
        Stage stage = {0};
        Surface wall =
            stage_moved(stage_sheet(0.025, 0.025, 2, 2), vec3(0, 90, 0), vec3(0.002, 0, 0.001));
        stage_add_cloth(&stage, sewn_pair(0.06, vec3(0.004, 0, 0)), REST_UV, NULL);
        if (is_cloth) {
            stage_add_cloth(&stage, wall, REST_SHAPE, NULL);
        } else {
            stage_add_collider(&stage, wall);
        }
        stage_open(&stage, NULL);
        assert_int_equal(weld(&stage), 3);
        assert_int_equal(stage_crossings(&stage, stage.from.items), 0);
        stage_free(&stage);
    }
}

TEST(welds_of_crumpled_overlapping_seams_make_no_crossing)
{
    Random random = {7};
    int welded = 0;
    int refused = 0;
    for (int trial = 0; trial < 150; trial++) {
        Stage stage = {0};
        Surface surface = sewn_pair(0.06, vec3(random_between(&random, -0.02, 0), 0, 0.005));
        for (int index = 0; index < surface.positions.count; index++) {
            Vec3 *position = &surface.positions.items[index];
            *position = vec3_add(*position, random_vec3(&random, 0.003));
        }
        stage_add_cloth(&stage, surface, REST_UV, NULL);
        stage_open(&stage, NULL);
        if (stage_crossings(&stage, stage.from.items) == 0) {
            int left = weld(&stage);
            welded += ROW - left;
            refused += left;
            assert_int_equal(stage_crossings(&stage, stage.from.items), 0);
        }
        stage_free(&stage);
    }
    assert_true(welded > 300);
    assert_true(refused > 10);
}

TEST(cloth_finer_than_its_thickness_does_not_push_across_a_welded_seam)
{
    Stage stage = {0};
    stage_add_cloth(&stage, sewn_pair(0.006, vec3(0.01, 0, 0)), REST_UV, NULL);
    FOR_EACH_NODE (&stage.state.meshes.items[0], node) {
        mesh_node(&stage.state.meshes.items[0], node)->position.x -=
            node.index >= ROW * ROW ? 0.0099 : 0;
    }
    stage_open(&stage, NULL);
    assert_int_equal(weld(&stage), 0);
    stage_sweep(&stage, 1);
    for (int index = 0; index < stage.contacts.count; index++) {
        assert_below(stage.contacts.items[index].gap, stage.contacts.items[index].distance);
    }
    stage_free(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seams_weld_whether_they_arrive_apart_or_overlapping),
        cmocka_unit_test(a_seam_does_not_weld_through_what_lies_in_it),
        cmocka_unit_test(welds_of_crumpled_overlapping_seams_make_no_crossing),
        cmocka_unit_test(cloth_finer_than_its_thickness_does_not_push_across_a_welded_seam),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
