/* Skins: their joints, and how much each joint moves each vertex. */
#include <stdio.h>
#include <xxhash.h>

#include "mesh/io/gltf/reader.h"

enum {
    SET_WIDTH = 4, /* of each JOINTS_n and WEIGHTS_n */
    MATRIX_NUMBERS = 16,
    ATTRIBUTE_BYTES = 32,
};

static Status add_joint(GltfReader *reader, int node, Affine inverse_bind)
{
    Character *character = &reader->file->character;
    TRY(array_push(&character->joint_nodes, reader->nodes.items[node].place));
    return array_push(&character->inverse_binds, inverse_bind);
}

static Status add_skin(GltfReader *reader, const Field *skin, const Field *joints, int count)
{
    Field binds = field_member(skin, "inverseBindMatrices");
    int matrices = GLTF_ANY_COUNT;
    reader->numbers.count = 0;
    if (binds.value) {
        TRY(gltf_accessor(reader, &binds, MATRIX_NUMBERS, &matrices, &reader->numbers));
        if (matrices < count) {
            return FIELD_FAIL(&binds, "has %d matrices for %d joints", matrices, count);
        }
    }
    for (int joint = 0; joint < count; joint++) {
        Field index = field_item(joints, joint);
        Field node;
        TRY(gltf_follow(&index, &reader->lists[GLTF_NODES], &node));
        TRY(add_joint(reader, node.index,
                      binds.value ? gltf_matrix(reader->numbers.items + MATRIX_NUMBERS * joint)
                                  : AFFINE_IDENTITY));
    }
    return STATUS_OK;
}

Status gltf_read_joints(GltfReader *reader, const Field *node, GltfInstance *instance)
{
    const IntArray *joint_nodes = &reader->file->character.joint_nodes;
    instance->node_joint = joint_nodes->count;
    TRY(add_joint(reader, node->index, AFFINE_IDENTITY));
    Field index = field_member(node, "skin");
    if (!index.value) {
        return STATUS_OK;
    }
    Field skin;
    TRY(gltf_follow(&index, &reader->lists[GLTF_SKINS], &skin));
    TRY(field_require(&skin, "joints"));
    Field joints = field_member(&skin, "joints");
    TRY(gltf_list(&joints, &instance->skin_joint_count));
    int *first = &reader->skin_joints.items[skin.index];
    if (*first == GLTF_NONE) {
        *first = joint_nodes->count;
        TRY(add_skin(reader, &skin, &joints, instance->skin_joint_count));
    }
    instance->first_skin_joint = *first;
    return STATUS_OK;
}

/* Signatures are sums, and know a joint by what it does: so neither the order of a vertex's joints
 * matters, nor which skin lists them. */
static Status add_influence(GltfReader *reader, int joint, double weight)
{
    Character *character = &reader->file->character;
    float rounded = (float)weight;
    uint64_t term = XXH3_64bits_withSeed(&character->inverse_binds.items[joint], sizeof(Affine),
                                         (uint64_t)character->joint_nodes.items[joint]);
    reader->signatures.items[character->influence_ends.count] +=
        XXH3_64bits_withSeed(&rounded, sizeof rounded, term);
    TRY(array_push(&character->influence_joints, joint));
    return array_push(&character->influence_weights, weight);
}

/* Leaves the joints in the reader's `numbers` and the weights in `more_numbers`, set after set. */
static Status read_sets(GltfReader *reader, const Field *attributes, int count)
{
    reader->numbers.count = 0;
    reader->more_numbers.count = 0;
    for (int set = 0;; set++) {
        char key[ATTRIBUTE_BYTES];
        (void)snprintf(key, sizeof key, "JOINTS_%d", set);
        Field joints = field_member(attributes, key);
        if (!joints.value) {
            return STATUS_OK;
        }
        TRY(gltf_accessor(reader, &joints, SET_WIDTH, &count, &reader->numbers));
        (void)snprintf(key, sizeof key, "WEIGHTS_%d", set);
        Field weights = field_member(attributes, key);
        TRY(gltf_accessor(reader, &weights, SET_WIDTH, &count, &reader->more_numbers));
    }
}

/* Weights are scaled to sum to 1. A vertex that has none follows the first joint that it names. */
static Status skin_vertex(GltfReader *reader, const Field *attributes, const GltfInstance *instance,
                          int vertex, int count)
{
    double *weights = reader->more_numbers.items;
    int first = SET_WIDTH * vertex;
    double sum = 0;
    for (int set = first; set < reader->numbers.count; set += SET_WIDTH * count) {
        for (int at = set; at < set + SET_WIDTH; at++) {
            sum += larger(weights[at], 0);
        }
    }
    if (sum == 0) {
        sum = weights[first] = 1;
    }
    for (int set = first; set < reader->numbers.count; set += SET_WIDTH * count) {
        for (int at = set; at < set + SET_WIDTH; at++) {
            double joint = reader->numbers.items[at];
            if (weights[at] <= 0) {
                continue;
            }
            if (joint < 0 || joint >= instance->skin_joint_count || joint != floor(joint)) {
                return FIELD_FAIL(attributes, "vertex %d uses joint %.10g, but its skin has %d",
                                  vertex, joint, instance->skin_joint_count);
            }
            TRY(add_influence(reader, instance->first_skin_joint + (int)joint, weights[at] / sum));
        }
    }
    return STATUS_OK;
}

Status gltf_read_influences(GltfReader *reader, const Field *attributes,
                            const GltfInstance *instance, int count)
{
    Character *character = &reader->file->character;
    bool is_skinned = instance->skin_joint_count > 0 && field_has(attributes, "JOINTS_0");
    TRY(is_skinned ? read_sets(reader, attributes, count) : STATUS_OK);
    for (int vertex = 0; vertex < count; vertex++) {
        TRY(is_skinned ? skin_vertex(reader, attributes, instance, vertex, count)
                       : add_influence(reader, instance->node_joint, 1));
        TRY(array_push(&character->influence_ends, character->influence_joints.count));
    }
    return STATUS_OK;
}
