/* The remesh tool on a mesh that is given as arrays. */
#include "base/os/file.h"
#include "tests/modifier/hosting.h"

static PleatStatus remesh(Pleat *pleat, const char *arguments)
{
    Error text = json_format("{'object': '" CLOTH "', %s}", arguments);
    return pleat_tool(pleat, "remesh", text.message, NULL);
}

static int face_count(Pleat *pleat)
{
    return get_indices(pleat, PLEAT_CORNER_NODES).count / 3;
}

static bool has_edge(Pleat *pleat, int a, int b)
{
    IntArray corners = get_indices(pleat, PLEAT_CORNER_NODES);
    for (int corner = 0; corner < corners.count; corner++) {
        if (corners.items[corner] == a &&
            corners.items[corner - corner % 3 + (corner + 1) % 3] == b) {
            return true;
        }
    }
    return false;
}

static int refusals(Pleat *pleat)
{
    json_t *warnings = query(pleat, "warnings");
    int count = (int)json_array_size(warnings);
    for (int index = 0; index < count; index++) {
        const json_t *code = json_object_get(json_array_get(warnings, index), "code");
        assert_string_equal(json_string_value(code), "operation_refused");
    }
    json_decref(warnings);
    return count;
}

TEST(each_new_corner_is_where_its_sources_say)
{
    Sheet sheet = sheet_make(3);
    Pleat *pleat = host_sheet("{}", &sheet);
    check(pleat, remesh(pleat, "'edge': 0.1"));
    Vec3Array points = get_points(pleat, PLEAT_POSITIONS);
    IntArray corners = get_indices(pleat, PLEAT_CORNER_NODES);
    IntArray sources = get_indices(pleat, PLEAT_SOURCE_CORNERS);
    const double *weights = (const void *)get_points(pleat, PLEAT_SOURCE_WEIGHTS).items;
    assert_above(face_count(pleat), 1 / (0.1 * 0.1 * sqrt(3) / 4));
    for (int corner = 0; corner < corners.count; corner++) {
        Vec3 sum = {0};
        for (int share = 3 * corner; share < 3 * corner + 3; share++) {
            int node = sheet.corners.items[sources.items[share]];
            sum = vec3_add_scaled(sum, sheet.positions.items[node], weights[share]);
        }
        assert_below(vec3_distance(sum, points.items[corners.items[corner]]), 1e-12);
    }
    pleat_destroy(pleat);
    sheet_free(&sheet);
}

static double origin_only(Vec3 position)
{
    return position.x == 0 && position.y == 0;
}

TEST(detail_refines_and_kept_edges_stay)
{
    const char *limits = "'min_edge': 0.05, 'max_edge': 2";
    Sheet sheet = sheet_make(4);
    Pleat *pleat = host_sheet("{}", &sheet);
    check(pleat, remesh(pleat, limits));
    assert_int_equal(face_count(pleat), 2);
    check(pleat, pleat_set_ints(pleat, CLOTH, PLEAT_KEPT_EDGES, (int32_t[]){11, 12}, 2));
    check(pleat, remesh(pleat, limits));
    assert_int_equal(get_points(pleat, PLEAT_POSITIONS).count, 6);
    check(pleat, give_weights(pleat, PLEAT_DETAIL_WEIGHTS, &sheet, origin_only));
    check(pleat, remesh(pleat, limits));
    assert_above(face_count(pleat), 20);
    assert_below(face_count(pleat), 300);
    pleat_destroy(pleat);
    sheet_free(&sheet);
}

#define OPERATE(list) "'only_operations': true, 'operations': [" list "]"

TEST(operations_act_on_the_chosen_edge)
{
    Sheet sheet = sheet_make(3);
    Pleat *pleat = host_sheet("{}", &sheet);
    check(pleat, remesh(pleat, OPERATE("{'operation': 'flip', 'nodes': [5, 10]}")));
    assert_true(has_edge(pleat, 6, 9) && !has_edge(pleat, 5, 10));
    check(pleat, remesh(pleat, OPERATE("{'operation': 'split', 'nodes': [5, 10]}")));
    assert_below(vec3_distance(get_points(pleat, PLEAT_POSITIONS).items[16], vec3(0.5, 0.5, 0)),
                 1e-12);
    check(pleat, remesh(pleat, OPERATE("{'operation': 'split', 'nodes': [5, 10]},"
                                       "{'operation': 'collapse', 'nodes': [16, 6]}")));
    assert_int_equal(face_count(pleat), 18);
    check(pleat, remesh(pleat, OPERATE("{'operation': 'split', 'edge': 0}")));
    assert_int_equal(get_points(pleat, PLEAT_POSITIONS).count, 17);
    assert_int_equal(refusals(pleat), 0);
    pleat_destroy(pleat);
    sheet_free(&sheet);
}

TEST(an_operation_that_cannot_be_done_is_a_warning)
{
    Sheet sheet = sheet_make(1);
    Pleat *pleat = host_sheet("{}", &sheet);
    check(pleat, remesh(pleat, OPERATE("{'operation': 'flip', 'nodes': [0, 1]},"
                                       "{'operation': 'collapse', 'nodes': [0, 3]},"
                                       "{'operation': 'split', 'nodes': [1, 2]},"
                                       "{'operation': 'split', 'nodes': [1, 1]},"
                                       "{'operation': 'split', 'nodes': [1, 99]},"
                                       "{'operation': 'split', 'edge': 5}")));
    assert_int_equal(refusals(pleat), 6);
    assert_int_equal(face_count(pleat), 2);
    check_refused(pleat, remesh(pleat, OPERATE("{'operation': 'weld', 'edge': 0}")),
                  "operations.0.operation: must be split, collapse or flip");
    check_refused(pleat, remesh(pleat, OPERATE("{'operation': 'flip'}")), "needs either");
    assert_int_equal(face_count(pleat), 2);
    pleat_destroy(pleat);
    sheet_free(&sheet);
}

TEST(every_operation_on_every_edge_leaves_a_mesh_that_validates)
{
    static const char *const KINDS[] = {"split", "collapse", "flip"};
    Sheet sheet = sheet_make(3);
    Pleat *pleat = host_sheet("{}", &sheet);
    check(pleat,
          pleat_set_ints(pleat, CLOTH, PLEAT_THREAD_NODES, (int32_t[]){0, 3, 4, 7, 8, 11}, 6));
    int done = 0;
    for (int trial = 0; trial < 3 * 36; trial++) {
        Error arguments =
            json_format(OPERATE("{'operation': '%s', 'edge': %d}"), KINDS[trial % 3], trial / 3);
        check(pleat, remesh(pleat, arguments.message));
        done += refusals(pleat) == 0;
    }
    assert_above(done, 50);
    pleat_destroy(pleat);
    sheet_free(&sheet);
}

TEST(snapshots_record_an_object_and_a_run_takes_its_place)
{
    Path scratch = scratch_make();
    Sheet sheet = sheet_make(1);
    Pleat *pleat = host_sheet("{'cloths': [{'remesh': {'mode': 'off'}}]}", &sheet);
    Error arguments = json_format("'edge': 0.4, 'snapshots': '%s'", scratch.text);
    check(pleat, remesh(pleat, arguments.message));
    assert_above(face_count(pleat), 2);
    arguments =
        json_format("{'input': '%s', 'output': '%s/page.html'}", scratch.text, scratch.text);
    check(pleat, pleat_tool(pleat, "view", arguments.message, NULL));
    assert_true(file_exists(scratch_path(&scratch, "page.html").text));
    check(pleat, start_in(pleat, NULL, NULL));
    check_refused(pleat, remesh(pleat, "'edge': 0.4"), "during a run");
    assert_int_equal(face_count(pleat), 2);
    pleat_destroy(pleat);
    sheet_free(&sheet);
    scratch_remove(&scratch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_new_corner_is_where_its_sources_say),
        cmocka_unit_test(detail_refines_and_kept_edges_stay),
        cmocka_unit_test(operations_act_on_the_chosen_edge),
        cmocka_unit_test(an_operation_that_cannot_be_done_is_a_warning),
        cmocka_unit_test(every_operation_on_every_edge_leaves_a_mesh_that_validates),
        cmocka_unit_test(snapshots_record_an_object_and_a_run_takes_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
