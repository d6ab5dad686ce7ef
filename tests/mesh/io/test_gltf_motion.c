/* Skins, morph targets and animation from glTF, posed and compared with closed forms. */
#include "mesh/character/skinning.h"
#include "tests/mesh/io/gltf_draft.h"

#define TRIANGLE 0, 0, 0, 1, 0, 0, 0, 1, 0
#define PLAIN_MESH "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}], "
/* Its times are accessor 1, and its values accessor 2. */
#define CLIP(node, path, interpolation)                                                            \
    "'animations': [{'channels': [{'sampler': 0, 'target': {'node': " #node ", 'path': '" path     \
    "'}}], 'samplers': [{'input': 1, 'output': 2, 'interpolation': '" interpolation "'}]}]"
#define MOVED(path, interpolation)                                                                 \
    "'nodes': [{'mesh': 0}], " PLAIN_MESH CLIP(0, path, interpolation)
#define ABOUT_Z(degrees) 0, 0, (float)sin(radians(degrees) / 2), (float)cos(radians(degrees) / 2)
#define SHIFT(x, y, z) 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1

/* Of a vertex as the file lists it. */
static Vec3 blended(const GltfFile *file, int vertex, double time, double share)
{
    Poser poser = {0};
    Vec3 positions[16];
    assert_true(file->character.bind_positions.count <= ARRAY_LENGTH(positions));
    assert_ok(poser_prepare(&poser, &file->character));
    character_pose(&file->character, &poser, &AFFINE_IDENTITY, time, share, NULL, positions);
    poser_free(&poser);
    return positions[file->position_of.items[vertex]];
}

static Vec3 posed(const GltfFile *file, int vertex, double time)
{
    return blended(file, vertex, time, 1);
}

/* A triangle, and keys at 1, 3 and 4 s. */
static GltfDraft keyed_triangle(void)
{
    GltfDraft draft = {0};
    DRAFT_FLOATS(&draft, "VEC3", TRIANGLE);
    DRAFT_FLOATS(&draft, "SCALAR", 1, 3, 4);
    return draft;
}

TEST(steps_jump_at_their_keys)
{
    GltfDraft draft = keyed_triangle();
    DRAFT_FLOATS(&draft, "VEC3", 2, 2, 2, 3, 3, 3, 5, 5, 5);
    GltfFile file = draft_read(&draft, MOVED("scale", "STEP"));
    assert_at(posed(&file, 1, 2.999), 2, 0, 0);
    assert_at(posed(&file, 1, 3), 3, 0, 0);
    assert_at(posed(&file, 1, 4), 5, 0, 0);
    assert_at(file.mesh.surface.positions.items[1], 1, 0, 0);
    gltf_file_free(&file);
}

TEST(a_linear_track_holds_its_ends)
{
    GltfDraft draft = keyed_triangle();
    DRAFT_FLOATS(&draft, "VEC3", 1, 0, 0, 1, 4, 0, 1, 4, 2);
    GltfFile file = draft_read(&draft, MOVED("translation", "LINEAR"));
    assert_at(posed(&file, 0, 0), 1, 0, 0);
    assert_at(posed(&file, 0, 1.5), 1, 1, 0);
    assert_at(posed(&file, 0, 3.25), 1, 4, 0.5);
    assert_at(posed(&file, 0, 100), 1, 4, 2);
    gltf_file_free(&file);
}

TEST(a_rotation_turns_at_an_even_rate_the_short_way_round)
{
    GltfDraft draft = keyed_triangle();
    DRAFT_FLOATS(&draft, "VEC4", ABOUT_Z(0), ABOUT_Z(160 - 360), ABOUT_Z(160));
    GltfFile file = draft_read(&draft, MOVED("rotation", "LINEAR"));
    for (int tenth = 0; tenth <= 30; tenth++) {
        double angle = radians(8 * int_min(tenth, 20));
        assert_at(posed(&file, 1, 1 + tenth / 10.0), cos(angle), sin(angle), 0);
    }
    gltf_file_free(&file);
}

TEST(a_cubic_spline_gives_back_the_cubic_that_its_keys_came_from)
{
    GltfDraft draft = keyed_triangle();
    /* x is t^3. y is t, then from 3 s on 6 - t, so its tangents differ there. */
    DRAFT_FLOATS(&draft, "VEC3", 0, 0, 0, 1, 1, 0, 3, 1, 0, 27, 1, 0, 27, 3, 0, 27, -1, 0, 48, -1,
                 0, 64, 2, 0, 0, 0, 0);
    GltfFile file = draft_read(&draft, MOVED("translation", "CUBICSPLINE"));
    for (int tenth = 0; tenth <= 50; tenth++) {
        double t = clamped(tenth / 10.0, 1, 4);
        assert_at(posed(&file, 0, tenth / 10.0), t * t * t, smaller(t, 6 - t), 0);
    }
    gltf_file_free(&file);
}

TEST(a_cubic_rotation_stays_a_rotation)
{
    GltfDraft draft = {0};
    DRAFT_FLOATS(&draft, "VEC3", TRIANGLE);
    DRAFT_FLOATS(&draft, "SCALAR", 0, 2);
    DRAFT_FLOATS(&draft, "VEC4", 0, 0, 0, 0, ABOUT_Z(0), 0, 0, 0, 0, 0, 0, 0, 0, ABOUT_Z(120), 0, 0,
                 0, 0);
    GltfFile file = draft_read(&draft, MOVED("rotation", "CUBICSPLINE"));
    assert_at(posed(&file, 1, 1), 0.5, sqrt(0.75), 0);
    gltf_file_free(&file);
}

/* An arm along x with its elbow at 1, which bends to a right angle in 1 s. Its vertices are at the
 * shoulder, half way along the forearm and at the hand. The second has half of its weight in a
 * second set. */
static GltfFile read_arm(void)
{
    GltfDraft draft = {0};
    DRAFT_FLOATS(&draft, "VEC3", 0, 0, 1, 1.5F, 0, 0, 2, 0, 0);
    DRAFT_FLOATS(&draft, "SCALAR", 0, 1);
    DRAFT_FLOATS(&draft, "VEC4", ABOUT_Z(0), ABOUT_Z(90));
    DRAFT_FLOATS(&draft, "MAT4", SHIFT(-1, 0, 0), SHIFT(0, 0, 0));
    DRAFT_BYTES(&draft, "VEC4", 1, 0, 0, 0, 0, 0, 1, 0, 99, 0, 0, 0);
    draft_numbers(&draft, "VEC4", UNSIGNED_BYTES, true,
                  LITERAL(uint8_t, 255, 0, 0, 0, 0, 0, 127, 0, 0, 254, 0, 0));
    DRAFT_BYTES(&draft, "VEC4", 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    DRAFT_FLOATS(&draft, "VEC4", 0, 0, 0, 0, 0, 0, 0, 127 / 255.0F, 0, 0, 0, 0);
    return draft_read(
        &draft,
        "'nodes': [{'mesh': 0, 'skin': 0, 'translation': [50, 0, 0]},"
        "          {'translation': [1, 0, 0]}, {'children': [1], 'translation': [0, 0, 7]}],"
        "'skins': [{'joints': [1, 2], 'inverseBindMatrices': 3}],"
        "'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'JOINTS_0': 4,"
        "'WEIGHTS_0': 5, 'JOINTS_1': 6, 'WEIGHTS_1': 7}}]}], " CLIP(1, "rotation", "LINEAR"));
}

TEST(a_skin_follows_its_joints_by_all_of_its_weights_and_not_its_own_node)
{
    GltfFile file = read_arm();
    assert_at(file.mesh.surface.positions.items[2], 2, 0, 7);
    assert_at(posed(&file, 0, 1), 0, 0, 8);
    assert_at(posed(&file, 1, 1), (1.5 + 1) / 2, 0.5 / 2, 7);
    assert_at(posed(&file, 2, 1), 1, 1, 7);
    gltf_file_free(&file);
}

TEST(a_blend_from_rest_turns_the_joints_so_limbs_keep_their_length)
{
    GltfFile file = read_arm();
    assert_at(blended(&file, 2, 1, 0), 2, 0, 7);
    assert_at(blended(&file, 2, 1, 1 / 3.0), 1 + sqrt(0.75), 0.5, 7);
    gltf_file_free(&file);
}

TEST(vertices_at_one_place_are_welded_across_skins_only_if_they_move_alike)
{
    GltfDraft draft = {0};
    DRAFT_FLOATS(&draft, "VEC3", TRIANGLE);
    DRAFT_FLOATS(&draft, "SCALAR", 0);
    DRAFT_FLOATS(&draft, "VEC3", 0, 0, 4);
    DRAFT_BYTES(&draft, "VEC4", 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0);
    DRAFT_FLOATS(&draft, "VEC4", 0.25F, 0.75F, 0, 0, 0.25F, 0.75F, 0, 0, 0.25F, 0.75F, 0, 0);
    DRAFT_FLOATS(&draft, "VEC4", 0.75F, 0.25F, 0, 0, 0.75F, 0.25F, 0, 0, 0.25F, 0.75F, 0, 0);
    GltfFile file = draft_read(
        &draft, "'nodes': [{}, {}, {'mesh': 1, 'skin': 1}, {'mesh': 0, 'skin': 0}],"
                "'skins': [{'joints': [0, 1]}, {'joints': [1, 0]}], 'meshes': ["
                "{'primitives': [{'attributes': {'POSITION': 0, 'JOINTS_0': 3, 'WEIGHTS_0': 4}}]},"
                "{'primitives': [{'attributes': {'POSITION': 0, 'JOINTS_0': 3, 'WEIGHTS_0': 5}}]}"
                "], " CLIP(1, "translation", "LINEAR"));
    assert_memory_equal(file.position_of.items, ((int[]){0, 1, 2, 0, 1, 3}), 6 * sizeof(int));
    assert_at(posed(&file, 2, 0), 0, 1, 3);
    assert_at(posed(&file, 5, 0), 0, 1, 1);
    gltf_file_free(&file);
}

TEST(morph_targets_act_before_the_node_with_its_weights_or_else_the_meshs)
{
    GltfDraft draft = {0};
    DRAFT_FLOATS(&draft, "VEC3", TRIANGLE, TRIANGLE);
    DRAFT_FLOATS(&draft, "SCALAR", 0, 1);
    DRAFT_FLOATS(&draft, "SCALAR", 0, 1, 1, -1);
    DRAFT_FLOATS(&draft, "VEC3", 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0);
    draft_view(&draft, LITERAL(uint16_t, 5), "");
    draft_view(&draft, LITERAL(float, 3, 0, 0), "");
    draft_accessor(&draft,
                   "'type': 'VEC3', 'componentType': 5126, 'count': 6, 'sparse': {'count': 1,"
                   "'indices': {'bufferView': 4, 'componentType': 5123},"
                   "'values': {'bufferView': 5}}");
    GltfFile file = draft_read(
        &draft, "'nodes': [{'mesh': 0, 'scale': [2, 2, 2]}, {'mesh': 0, 'weights': [0.25, 0]}],"
                "'meshes': [{'weights': [0.5, 0], 'primitives': [{'attributes': {'POSITION': 0},"
                "'targets': [{'POSITION': 3}, {'POSITION': 4}]}]}], " CLIP(0, "weights", "LINEAR"));
    assert_memory_equal(file.position_of.items, ((int[]){0, 1, 2, 0, 1, 3}), 6 * sizeof(int));
    assert_at(file.mesh.surface.positions.items[0], 0, 0, 1);
    assert_at(posed(&file, 0, 0.25), 0, 0, 0.5);
    assert_at(posed(&file, 2, 0.25), 0, 2, 0);
    assert_at(posed(&file, 5, 0.25), 3, 2, 0);
    assert_at(posed(&file, 6, 0.25), 0, 0, 0.25);
    assert_at(blended(&file, 0, 1, 0.5), 0, 0, 1.5);
    gltf_file_free(&file);
}

TEST(a_character_with_an_index_out_of_range_is_not_valid)
{
    GltfFile file = read_arm();
    Character *character = &file.character;
    int *const indices[] = {
        &character->parents.items[1],           &character->joint_nodes.items[0],
        &character->influence_ends.items[2],    &character->influence_joints.items[0],
        &character->tracks.items[0].target,     &character->tracks.items[0].keys,
        &character->tracks.items[0].first_time, &character->tracks.items[0].first_value,
    };
    for (int at = 0; at < ARRAY_LENGTH(indices); at++) {
        *indices[at] += 100;
        assert_false(character_is_valid(character));
        *indices[at] -= 200;
        assert_false(character_is_valid(character));
        *indices[at] += 100;
    }
    gltf_file_free(&file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_jump_at_their_keys),
        cmocka_unit_test(a_linear_track_holds_its_ends),
        cmocka_unit_test(a_rotation_turns_at_an_even_rate_the_short_way_round),
        cmocka_unit_test(a_cubic_spline_gives_back_the_cubic_that_its_keys_came_from),
        cmocka_unit_test(a_cubic_rotation_stays_a_rotation),
        cmocka_unit_test(a_skin_follows_its_joints_by_all_of_its_weights_and_not_its_own_node),
        cmocka_unit_test(a_blend_from_rest_turns_the_joints_so_limbs_keep_their_length),
        cmocka_unit_test(vertices_at_one_place_are_welded_across_skins_only_if_they_move_alike),
        cmocka_unit_test(morph_targets_act_before_the_node_with_its_weights_or_else_the_meshs),
        cmocka_unit_test(a_character_with_an_index_out_of_range_is_not_valid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
