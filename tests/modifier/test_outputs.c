/* The view and export tools, as a host calls them. What they write is checked in tests/cli and
 * tests/viewer. */
#include <jansson.h>
#include <pleat.h>
#include <stdlib.h>

#include "base/os/file.h"
#include "tests/support/scratch.h"

#define SQUARE PLEAT_SOURCE_DIR "/examples/meshes/square.obj"
#define CUBE PLEAT_SOURCE_DIR "/examples/meshes/cube.obj"

enum {
    FRAMES = 4
};

typedef struct Outputs {
    Path scratch;
    Path run;
    Path file;
    Pleat *pleat;
} Outputs;

/* Takes over `arguments`. Gives the result's integer `key`, or minus the status of a failure. */
static int call(Pleat *pleat, const char *tool, json_t *arguments, const char *key)
{
    char *text = json_dumps(arguments, 0);
    const char *answer = NULL;
    int value = -(int)pleat_tool(pleat, tool, text, &answer);
    if (value == 0) {
        json_t *result = json_loads(answer, 0, NULL);
        value = (int)json_integer_value(json_object_get(result, key));
        json_decref(result);
    }
    free(text);
    json_decref(arguments);
    return value;
}

static int set_up(void **fixture)
{
    static Outputs outputs;
    *fixture = &outputs;
    outputs.scratch = scratch_make();
    outputs.run = scratch_path(&outputs.scratch, "run");
    outputs.file = scratch_path(&outputs.scratch, "written");
    Pleat *pleat = outputs.pleat = pleat_create();
    assert_ok(pleat_set(pleat, "",
                        "{\"colliders\": [{\"transform\": {\"translate\": [4, 0, 0]}},"
                        "{\"plane\": {\"point\": [0, 0, -3], \"normal\": [0, 0, 1]}}],"
                        "\"cloths\": [{\"pins\": [{\"nodes\": [0, 4]}]}]}"));
    assert_ok(pleat_set(pleat, "cloths.0.mesh", SQUARE));
    assert_ok(pleat_set(pleat, "colliders.0.mesh", CUBE));
    json_t *options = json_pack("{ss ss}", "device", "cpu", "directory", outputs.run.text);
    char *text = json_dumps(options, 0);
    assert_ok(pleat_start(pleat, text));
    free(text);
    json_decref(options);
    for (int frame = 0; frame < FRAMES; frame++) {
        assert_ok(pleat_advance(pleat));
    }
    return (int)pleat_finish(pleat);
}

static int tear_down(void **fixture)
{
    Outputs *outputs = *fixture;
    pleat_destroy(outputs->pleat);
    scratch_remove(&outputs->scratch);
    return 0;
}

static int view(const Outputs *outputs, const char *input, double megabytes)
{
    return call(outputs->pleat, "view",
                json_pack("{ss ss sf}", "input", input, "output", outputs->file.text, "max_size",
                          megabytes),
                "kept");
}

static int export_both(const Outputs *outputs, bool original_topology)
{
    return call(outputs->pleat, "export",
                json_pack("{ss ss ss sb}", "input", outputs->run.text, "usd", outputs->file.text,
                          "obj", outputs->scratch.text, "original_topology", original_topology),
                "frames");
}

static void view_keeps_every_frame_that_fits(void **fixture)
{
    const Outputs *outputs = *fixture;
    assert_int_equal(view(outputs, outputs->run.text, 50), FRAMES + 1);
    assert_int_equal(view(outputs, outputs->run.text, 0.1), 2);
    assert_int_equal(view(outputs, CUBE, 0.1), 1);
}

static void export_writes_every_frame_in_either_topology(void **fixture)
{
    const Outputs *outputs = *fixture;
    assert_int_equal(export_both(outputs, false), FRAMES + 1);
    assert_int_equal(export_both(outputs, true), FRAMES + 1);
    assert_true(file_exists(scratch_path(&outputs->scratch, "frame_0004.obj").text));
}

static int cancel_every_third_time(void *calls)
{
    return ++*(int *)calls % 3 == 0;
}

static void a_cancel_leaves_no_file(void **fixture)
{
    const Outputs *outputs = *fixture;
    int calls = 0;
    pleat_set_callbacks(outputs->pleat, NULL, cancel_every_third_time, &calls);
    assert_int_equal(view(outputs, outputs->run.text, 50), -PLEAT_CANCELLED);
    assert_int_equal(export_both(outputs, false), -PLEAT_CANCELLED);
    assert_false(file_exists(outputs->file.text));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(view_keeps_every_frame_that_fits, set_up, tear_down),
        cmocka_unit_test_setup_teardown(export_writes_every_frame_in_either_topology, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_cancel_leaves_no_file, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
