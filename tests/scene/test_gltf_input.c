/* glTF files in a scene: a collider's poses, and keys that count the file's vertices. */
#include "base/os/file.h"
#include "model/collider_pose.h"
#include "tests/mesh/io/gltf_draft.h"
#include "tests/scene/scenes.h"

#define FLAP "'mesh': 'flap.glb'"
#define CLOTH "'cloths': [{" FLAP "}]"

/* A unit square of two triangles that share no vertex. "lift" turns it about y, from 60 degrees to
 * 90 in one second. */
static void write_flap(const Path *scratch)
{
    GltfDraft draft = {0};
    DRAFT_FLOATS(&draft, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 1, 1, 0);
    DRAFT_FLOATS(&draft, "SCALAR", 0, 1);
    DRAFT_FLOATS(&draft, "VEC4", 0, -0.5F, 0, sqrtf(0.75F), 0, -sqrtf(0.5F), 0, sqrtf(0.5F));
    CharArray bytes = draft_pack(
        &draft,
        "'nodes': [{'mesh': 0}], 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}],"
        "'animations': [{'name': 'lift', 'samplers': [{'input': 1, 'output': 2}],"
        "'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'rotation'}}]}]");
    Error error;
    assert_ok(file_write(scratch_path(scratch, "flap.glb").text, bytes.items, bytes.count, &error));
    array_free(&bytes);
}

static Status try_with_flap(const char *text, Scene *scene, Error *error)
{
    Path scratch = scratch_make();
    write_flap(&scratch);
    Status status = scene_read(write_scratch_file(&scratch, "a.json", text).text, scene, error);
    scratch_remove(&scratch);
    return status;
}

static Scene with_flap(const char *text)
{
    Scene scene = {0};
    Error error;
    if (try_with_flap(text, &scene, &error) != STATUS_OK) {
        fail_msg("%s", error.message);
    }
    return scene;
}

/* The corner that is at (1, 0, 0) at rest. */
static Vec3 tip_at(const Scene *scene, double time)
{
    Vec3 points[4];
    assert_int_equal(collider_point_count(&scene->model.colliders.items[0]), 4);
    collider_pose(&scene->model, &scene->model.colliders.items[0], time, points);
    return points[1];
}

static void assert_turned(const Scene *scene, double time, double degrees)
{
    assert_at(tip_at(scene, time), cos(radians(degrees)), 0, sin(radians(degrees)));
}

TEST(a_character_rests_then_turns_into_its_clip_and_holds_the_end)
{
    Scene scene = with_flap("{" CLOTH ", 'colliders': [{" FLAP ", 'animation': 'lift'}]}");
    assert_int_equal(scene.model.preroll_frames, 48);
    assert_true(collider_moves(&scene.model.colliders.items[0]));
    assert_turned(&scene, -2, 0);
    assert_turned(&scene, -0.5, 0);
    assert_turned(&scene, -0.375, 60 * (3.0 / 16 - 2.0 / 64));
    assert_turned(&scene, 0, 60);
    assert_turned(&scene, 0.1, 63);
    assert_turned(&scene, 50, 90);
    scene_free(&scene);
}

TEST(a_short_preroll_is_all_blend_and_none_starts_in_the_clip)
{
    Scene scene =
        with_flap("{'preroll': 0.25, " CLOTH ", 'colliders': [{" FLAP ", 'animation': 0}]}");
    assert_turned(&scene, -0.25, 0);
    assert_turned(&scene, -0.125, 30);
    scene_free(&scene);
    scene = with_flap("{'preroll': 0, " CLOTH ", 'colliders': [{" FLAP ", 'animation': 0}]}");
    assert_int_equal(scene.model.preroll_frames, 0);
    assert_turned(&scene, 0, 60);
    scene_free(&scene);
}

TEST(without_an_animation_it_stands_still_and_needs_no_preroll)
{
    Scene scene = with_flap("{" CLOTH ", 'colliders': [{" FLAP "}]}");
    assert_int_equal(scene.model.preroll_frames, 0);
    assert_false(collider_moves(&scene.model.colliders.items[0]));
    assert_turned(&scene, 1, 0);
    scene_free(&scene);
}

TEST(transform_and_then_keys_move_the_posed_character)
{
    Scene scene = with_flap("{" CLOTH ", 'colliders': [{" FLAP ", 'animation': 'lift',"
                            "'transform': {'scale': [1, 1, 3], 'rotate': [90, 0, 0],"
                            "              'translate': [5, 0, 0]},"
                            "'keys': [{'time': 0}, {'time': 2, 'translate': [0, 0, 4]}]}]}");
    assert_at(tip_at(&scene, 1), 5, -3, 2);
    scene_free(&scene);
}

TEST(pins_edges_and_weights_count_the_vertices_of_the_file)
{
    Scene scene =
        with_flap("{'cloths': [{" FLAP ", 'pins': [{'nodes': [4, 5]}], 'kept_edges': [[3, 4]],"
                  "             'detail': [[0, 0, 0, 0, 0, 0], [0.1, 0.2, 0.3, 0.4, 0, 0.6]]}],"
                  " 'colliders': [{" FLAP ", 'contact_weights': [1, 1, 1, 0, 1, 0.5]}]}");
    const InputMarks *marks = &scene.inputs.items[0].marks;
    assert_memory_equal(marks->kept_edges.items[0].ends, ((int[]){2, 1}), 2 * sizeof(int));
    assert_int_equal(marks->detail.count, 8);
    assert_memory_equal(marks->detail.items + 4, ((double[]){0.1, 0.2, 0.4, 0.6}),
                        4 * sizeof(double));
    assert_memory_equal(scene.model.colliders.items[0].contact_weights.items,
                        ((double[]){1, 1, 0, 0.5}), 4 * sizeof(double));
    Mesh mesh = mesh_make();
    assert_ok(reference_build_mesh(scene.model.cloths.items[0].reference, &mesh));
    FOR_EACH_NODE (&mesh, handle) {
        const Node *node = mesh_node(&mesh, handle);
        assert_int_equal(node->pin, node->position.x == 1 ? 0 : NO_PIN);
    }
    mesh_free(&mesh);
    scene_free(&scene);
}

TEST(mistakes_are_refused_with_their_place)
{
    static const char *const CASES[][2] = {
        {"{" CLOTH ", 'colliders': [{" FLAP ", 'animation': 'drop'}]}",
         "flap.glb: has no animation \"drop\"; it has \"lift\""},
        {"{" CLOTH ", 'colliders': [{" FLAP ", 'animation': true}]}",
         "a.json:1: colliders.0.animation: must be an animation's name or index"},
        {"{" CLOTH ", 'colliders': [{" FLAP ", 'animation': 0, 'animated': true}]}",
         "colliders.0: has an \"animation\", which gives all of its poses"},
        {"{" CLOTH ", 'colliders': [{'plane': {}, 'animation': 0}]}",
         "colliders.0.animation: does not go with \"plane\""},
        {"{" CLOTH ", 'colliders': [{'mesh': '" PLEAT_SOURCE_DIR "/examples/meshes/cube.obj',"
         "'animation': 0}]}",
         "colliders.0.animation: needs a \"mesh\" that is a .glb or .gltf file"},
        {"{" CLOTH ", 'colliders': [{" FLAP ", 'contact_weights': [1, 1, 1, 1]}]}",
         "colliders.0.contact_weights: must be a list of 6 numbers, not a list of 4"},
        {"{'cloths': [{" FLAP ", 'pins': [{'nodes': [6]}]}]}",
         "cloths.0.pins.0.nodes.0: names vertex 6, but the file has 6"},
    };
    for (int row = 0; row < ARRAY_LENGTH(CASES); row++) {
        Scene scene = {0};
        Error error;
        assert_int_equal(try_with_flap(CASES[row][0], &scene, &error), STATUS_BAD_INPUT);
        assert_contains(error.message, CASES[row][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_character_rests_then_turns_into_its_clip_and_holds_the_end),
        cmocka_unit_test(a_short_preroll_is_all_blend_and_none_starts_in_the_clip),
        cmocka_unit_test(without_an_animation_it_stands_still_and_needs_no_preroll),
        cmocka_unit_test(transform_and_then_keys_move_the_posed_character),
        cmocka_unit_test(pins_edges_and_weights_count_the_vertices_of_the_file),
        cmocka_unit_test(mistakes_are_refused_with_their_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
