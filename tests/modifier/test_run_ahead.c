/* A frame that is simulated ahead is the one that would have been, or is dropped. */
#include "tests/modifier/hosting.h"

static const char SCENE[] = "{'frames': 12, 'cloths': [{'pins': [{'nodes': [0, 4]}], "
                            "'remesh': {'min_edge': 0.1}}]}";

static void advance_both(Pleat *const both[2], int frames)
{
    for (int frame = 0; frame < frames; frame++) {
        advance_by(both[0], 1);
        advance_by(both[1], 1);
        assert_same_cloth(both[0], both[1]);
    }
}

TEST(running_ahead_changes_no_frame_whatever_the_host_then_does)
{
    Path scratch = scratch_make();
    Sheet sheet = sheet_make(4);
    Pleat *both[2] = {host_sheet(SCENE, &sheet), host_sheet(SCENE, &sheet)};
    Path plain = scratch_path(&scratch, "plain");
    Path ahead = scratch_path(&scratch, "ahead");
    check(both[0], start_in(both[0], &plain, NULL));
    Error options = json_format(
        "{'device': 'cpu', 'threads': 2, 'directory': '%s', 'run_ahead': true}", ahead.text);
    check(both[1], pleat_start(both[1], options.message));
    advance_both(both, 3);
    for (int own = 0; own < 2; own++) {
        check(both[own], pleat_seek(both[own], 1));
    }
    advance_both(both, 5);
    for (int own = 0; own < 2; own++) {
        check(both[own], pleat_set(both[own], "wind", "[0, 5, 0]"));
    }
    advance_both(both, 6);
    pleat_destroy(both[0]);
    pleat_destroy(both[1]);
    sheet_free(&sheet);
    scratch_remove(&scratch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(running_ahead_changes_no_frame_whatever_the_host_then_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
