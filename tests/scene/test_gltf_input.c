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
    collider_pose(&scene->model, &scene->model.colliders.items[0], time, NULL, points);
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

/* A box of 0.6 by 0.2 by 1.8 m, by its four sides. Its one pose leans it about y, turns it about z
 * and shifts it. */
static Scene with_far_box(double lean, double turn, const char *text)
{
    GltfDraft draft = {0};
    DRAFT_FLOATS(&draft, "VEC3", 1, 1, 0, 1, 1, 1, -1, 1, 0, -1, 1, 1, -1, -1, 0, -1, -1, 1, 1, -1,
                 0, 1, -1, 1, 1, 1, 0, 1, 1, 1);
    DRAFT_FLOATS(&draft, "SCALAR", 0);
    float c[2] = {(float)cos(radians(lean / 2)), (float)cos(radians(turn / 2))};
    float s[2] = {(float)sin(radians(lean / 2)), (float)sin(radians(turn / 2))};
    DRAFT_FLOATS(&draft, "VEC4", -s[1] * s[0], c[1] * s[0], s[1] * c[0], c[1] * c[0]);
    DRAFT_FLOATS(&draft, "VEC3", 30, -8, 2);
    CharArray bytes = draft_pack(
        &draft,
        "'nodes': [{'mesh': 0, 'scale': [0.3, 0.1, 1.8]}],"
        "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'mode': 5}]}],"
        "'animations': [{'samplers': [{'input': 1, 'output': 2}, {'input': 1, 'output': 3}],"
        "'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'rotation'}},"
        "             {'sampler': 1, 'target': {'node': 0, 'path': 'translation'}}]}]");
    Path scratch = scratch_make();
    Scene scene = {0};
    Error error;
    write_flap(&scratch);
    assert_ok(file_write(scratch_path(&scratch, "box.glb").text, bytes.items, bytes.count, &error));
    assert_ok(scene_read(write_scratch_file(&scratch, "a.json", text).text, &scene, &error));
    scratch_remove(&scratch);
    array_free(&bytes);
    return scene;
}

#define BOX "'mesh': 'box.glb', 'animation': 0"

/* The corner that is at (0.3, 0.1, 0) at rest. */
static Vec3 box_corner_at(const Scene *scene, double time)
{
    Vec3 points[8];
    assert_int_equal(collider_point_count(&scene->model.colliders.items[0]), 8);
    collider_pose(&scene->model, &scene->model.colliders.items[0], time, NULL, points);
    return points[0];
}

static void assert_within(Vec3 point, Vec3 expected, double distance)
{
    if (!(vec3_distance(point, expected) <= distance)) {
        fail_msg("is at (%g, %g, %g)", point.x, point.y, point.z);
    }
}

/* Where the corner of a flap starts that is at (1, 0, 0) in its file. */
static Vec3 flap_tip(const Scene *scene, int cloth)
{
    return reference_surface(scene->model.cloths.items[cloth].reference)->positions.items[1];
}

TEST(a_character_that_starts_far_away_stands_there_throughout_the_preroll)
{
    Scene scene = with_far_box(0, 90, "{" CLOTH ", 'colliders': [{" BOX "}]}");
    for (int step = -40; step <= 0; step++) {
        assert_within(box_corner_at(&scene, step / 20.0), vec3(29.9, -7.7, 2), 1e-6);
    }
    scene_free(&scene);
}

TEST(it_does_not_swing_round_as_it_leans_past_the_horizontal)
{
    Scene scene = with_far_box(120, 0, "{" CLOTH ", 'colliders': [{" BOX "}]}");
    for (int step = -50; step <= 0; step++) {
        assert_float_equal(box_corner_at(&scene, step / 100.0).y, -7.9, 1e-5);
    }
    scene_free(&scene);
}

TEST(it_takes_along_only_what_lies_on_its_rest_pose_without_pins)
{
#define WORN FLAP ", 'transform': {'translate': [-0.5, -0.5, 1]}"
    Scene scene = with_far_box(0, 90,
                               "{'cloths': [{" WORN "}, {" WORN ", 'pins': [{'nodes': [0]}]},"
                               "            {" WORN ", 'pin_weights': [0.5, 0, 0, 0, 0, 0]},"
                               "            {" FLAP ", 'transform': {'translate': [2, 0, 1]}}],"
                               " 'colliders': [{" BOX "}]}");
    assert_within(flap_tip(&scene, 0), vec3(30.5, -7.5, 3), 1e-6);
    assert_at(flap_tip(&scene, 1), 0.5, -0.5, 1);
    assert_at(flap_tip(&scene, 2), 0.5, -0.5, 1);
    assert_at(flap_tip(&scene, 3), 3, 0, 1);
    scene_free(&scene);
    scene = with_far_box(0, 90, "{'preroll': 0, 'cloths': [{" WORN "}], 'colliders': [{" BOX "}]}");
    assert_at(flap_tip(&scene, 0), 0.5, -0.5, 1);
    scene_free(&scene);
}

TEST(clothes_follow_it_under_its_transform_and_keys)
{
    Scene scene = with_far_box(
        0, 90,
        "{'gravity': [0, 9.81, 0],"
        " 'cloths': [{" FLAP ", 'transform': {'translate': [4.5, -1.5, 0]}}],"
        " 'colliders': [{" BOX ", 'transform': {'rotate': [0, 0, 180]},"
        "                'keys': [{'time': 0, 'rotate': [90, 0, 0], 'translate': [5, 0, 0]}]}]}");
    /* In the file's own axes the tip is at (-0.5, 0, 1.5), and the clip takes it to (30, -8.5,
     * 3.5). */
    assert_within(flap_tip(&scene, 0), vec3(-25, -3.5, 8.5), 1e-6);
    assert_within(box_corner_at(&scene, -2), vec3(-24.9, -2, 7.7), 1e-6);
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
        cmocka_unit_test(a_character_that_starts_far_away_stands_there_throughout_the_preroll),
        cmocka_unit_test(it_does_not_swing_round_as_it_leans_past_the_horizontal),
        cmocka_unit_test(it_takes_along_only_what_lies_on_its_rest_pose_without_pins),
        cmocka_unit_test(clothes_follow_it_under_its_transform_and_keys),
        cmocka_unit_test(pins_edges_and_weights_count_the_vertices_of_the_file),
        cmocka_unit_test(mistakes_are_refused_with_their_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
