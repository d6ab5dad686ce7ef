#include <string.h>

#include "tests/scene/scenes.h"
#include "tests/support/random.h"

#define CLOTH(keys) "{'cloths': [" SQUARE ",\n" keys "}]}"
#define COLLIDER(keys) "{'cloths': [" SQUARE "}], 'colliders': [\n{" keys "}]}"

typedef struct Refusal {
    const char *scene;
    const char *message;
} Refusal;

static void check_refusals(const Refusal *refusals, int count)
{
    for (int index = 0; index < count; index++) {
        Scene scene = {0};
        Error error = {"no error"};
        Status status = try_scene(refusals[index].scene, &scene, &error);
        assert_contains(error.message, refusals[index].message);
        assert_true(status == STATUS_BAD_INPUT || status == STATUS_IO);
        assert_null(scene.settings);
    }
}

TEST(text_that_is_not_json_is_refused_at_its_line)
{
    const Refusal refusals[] = {
        {" // nothing", "test.json:1: is empty"},
        {"{'fps': 1\n'frames': 2}", "test.json:2: is not JSON"},
        {"/* one\ntwo */ {'fps':\nNaN}", "test.json:3: is not JSON"},
        {"{'fps': 1e999}", "test.json:1: is not JSON"},
        {"{'fps': 1,\n'fps': 2}", "test.json:2: is not JSON: duplicate"},
        {"{'wind': [,]}", "is not JSON"},
        {"{'wind': [1,,]}", "is not JSON"},
        {"{} /* never ends", "is not JSON"},
        {"{'cloths': [{'mesh': 'meshes\\square.obj'}]}", "in a path, write /"},
        {"{'cloths': [{'mesh': 'meshes\\flag.obj'}]}", "cloths.0.mesh: has a lone \\"},
        {"[]", "test.json:1: must be an object"},
    };
    check_refusals(refusals, ARRAY_LENGTH(refusals));
}

TEST(an_unknown_key_names_the_nearest_known_one)
{
    const Refusal refusals[] = {
        {"{'cloth': []}", ":1: cloth: is not a known key; did you mean \"cloths\"?"},
        {"{'FPS': 1}", "did you mean \"fps\"?"},
        {"{'gravty': null}", "did you mean \"gravity\"?"},
        {"{'solver': {'step': 1}}", "solver.step: is not a known key; did you mean \"max_step\"?"},
        {CLOTH("'material': {'bend': 1,\n'bending': 1}"), ":3: cloths.0.material.bending: is not a "
                                                          "known key; did you mean \"bend\"?"},
        {CLOTH("'remesh': {'minEdge': 1}"), "did you mean \"min_edge\"?"},
        {CLOTH("'transform': {'rotation': 1}"), "did you mean \"rotate\"?"},
        {CLOTH("'pins': [{'nodes': [1]}, {'node': [1]}]"), "cloths.0.pins.1.node: is not"},
        {COLLIDER("'plane': {}, 'keys': [{'tiem': 0}]"), "did you mean \"time\"?"},
    };
    check_refusals(refusals, ARRAY_LENGTH(refusals));
}

TEST(a_bad_value_is_refused_with_its_line_path_and_cause)
{
    const Refusal refusals[] = {
        {"{}", "has nothing to simulate"},
        {"{'version': 2, 'new_key': 1}", "version: 2 is newer than this pleat"},
        {"{'fps': 0}", "fps: must be from 0.01 to 1000000, not 0"},
        {"{'fps': '24'}", "fps: must be a number, not the text \"24\""},
        {"{'frames': 1.5}", "frames: must be a whole number, not 1.5"},
        {"{'frames': 1e30}", "frames: must be from 0 to 1000000"},
        {"{'gravity': [0, -9]}", "gravity: must be a list of 3 numbers, not a list of 2"},
        {"{'wind': [0,\n0,\nnull]}", ":3: wind.2: must be a number, not null"},
        {"{'cloths': {}}", "cloths: must be a list"},
        {"{'cloths': [null]}", "cloths.0: must be an object"},
        {"{'cloths': [\n{}]}", ":2: cloths.0: needs \"mesh\""},
        {"{'cloths': [{'mesh': 'none.obj'}]}", "examples/none.obj: cannot read"},
        {CLOTH("'rest': 'flat'"), ":2: cloths.0.rest: must be shape or uv, not the text \"flat\""},
        {"{'cloths': [{'mesh': 'meshes/cube.obj', 'rest': 'uv'}]}", "cube.obj has no UVs"},
        {CLOTH("'transform': {'scale': [1, 0, 1]}"), "scale: must not be zero"},
        {CLOTH("'transform': {'translate': [1e6, 0, 0]}"), "cloths.0: has a vertex at (1e+06, "},
        {CLOTH("'material': {'density': -1}"), "density: must be from"},
        {CLOTH("'material': {'poisson': 1}"), "poisson: must be from -0.99 to 0.99"},
        {CLOTH("'material': {'stretch': [1, 2, 3]}"), "stretch: must be a list of 2 numbers"},
        {CLOTH("'remesh': {'max_edge': 0.1,\n'min_edge': 0.2}"),
         ":3: cloths.0.remesh.min_edge: 0.2 is above max_edge, which is 0.1"},
        {CLOTH("'remesh': {'mode': 'static', 'min_edge': 1e-5}"), ":2: cloths.0.remesh: "},
        {CLOTH("'pins': [{'nodes': [0,\n25]}]"), ":3: cloths.0.pins.0.nodes.1: pins node 25, but "
                                                 "the mesh has 25"},
        {CLOTH("'pins': [{'nodes': [-1]}]"), "pins node -1"},
        {CLOTH("'pins': [{'until': 1}]"), "needs \"nodes\" or \"box\""},
        {CLOTH("'pins': [{'box': [[0, 0, 1], [1, 1, 0]]}]"), "least corner first"},
        {COLLIDER("'friction': 1"), ":2: colliders.0: needs one of"},
        {COLLIDER("'plane': {}, 'mesh': 'meshes/cube.obj'"), "and only one"},
        {COLLIDER("'plane': {'normal': [0, 0, 0]}"), "normal: must not be zero"},
        {COLLIDER("'plane': {}, 'keys': [{'time': 1}, {'time': 1}]"), "keys.1.time: must be later"},
        {COLLIDER("'sequence': 'meshes/cube.obj'"), "sequence: needs one %d"},
        {COLLIDER("'sequence': '%d_%d.obj'"), "sequence: needs one %d"},
    };
    check_refusals(refusals, ARRAY_LENGTH(refusals));
}

TEST(a_key_of_a_later_version_is_not_supported_yet)
{
    const Refusal refusals[] = {
        {"{'solids': [{}]}", "solids.0: needs \"mesh\""},
        {"{'cloths': [{'pattern': 'a.json'}]}", "a.json: cannot"},
        {"{'cloths': [{'mesh': 'patterns/dress.json'}]}", "goes in a cloth's \"pattern\""},
        {CLOTH("'sewing': {'time': -1}"), "sewing.time: "},
        {CLOTH("'pressure': 1e9"), "pressure: "},
        {CLOTH("'material': {'tear_strain': -1}"), "tear_strain: must be from"},
        {CLOTH("'material': 'felt'"), "material: \"felt\" is not a preset"},
        {CLOTH("'material': {'preset': 'felt'}"), "a preset; use one of cotton, silk, jersey"},
    };
    check_refusals(refusals, ARRAY_LENGTH(refusals));
}

TEST(an_overridden_value_is_not_blamed_on_a_line)
{
    const char *const paths[] = {"cloths.0.rest", "cloths.0.remsh.mode"};
    for (int path = 0; path < ARRAY_LENGTH(paths); path++) {
        SceneSource source = {0};
        Scene scene = {0};
        Error error;
        assert_ok(parse_source(CLOTH("'rest': 'uv'"), &source, &error));
        assert_ok(document_set(&source.document, paths[path], "x", &error));
        assert_int_equal(scene_build(&source, &scene, &error), STATUS_BAD_INPUT);
        assert_contains(error.message, "test.json, as overridden: cloths.0.re");
        scene_source_free(&source);
    }
}

TEST(any_mistyped_scene_is_read_or_refused_with_a_place)
{
    static const char ORIGINAL[] =
        "{'fps': 30, /* a */ 'cloths': [" SQUARE ", 'pins': [{'nodes': [0, 4], 'keys': [{'time': 1"
        "}]},],\n'material': {'bend': [1e-5, 2e-5]}}], // b\n'colliders': [{'plane': {}}]}";
    static const char TYPOS[] = "'\\/*,:[]{}\n 0-.ex";
    Random random = {1};
    int refused = 0;
    for (int round = 0; round < 2000; round++) {
        char text[sizeof ORIGINAL];
        memcpy(text, ORIGINAL, sizeof text);
        for (int typo = 0; typo <= round % 2; typo++) {
            text[random_index(&random, sizeof text - 1)] =
                TYPOS[random_index(&random, sizeof TYPOS)];
        }
        Scene scene = {0};
        Error error = {""};
        if (try_scene(text, &scene, &error) != STATUS_OK) {
            assert_contains(error.message, "test.json:");
            refused++;
        }
        scene_free(&scene);
    }
    assert_in_range(refused, 1000, 1999);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_that_is_not_json_is_refused_at_its_line),
        cmocka_unit_test(an_unknown_key_names_the_nearest_known_one),
        cmocka_unit_test(a_bad_value_is_refused_with_its_line_path_and_cause),
        cmocka_unit_test(a_key_of_a_later_version_is_not_supported_yet),
        cmocka_unit_test(an_overridden_value_is_not_blamed_on_a_line),
        cmocka_unit_test(any_mistyped_scene_is_read_or_refused_with_a_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
