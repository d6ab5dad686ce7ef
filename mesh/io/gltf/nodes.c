/* Turns the tree of nodes into the character's skeleton, with parents before their children. */
#include "mesh/io/gltf/reader.h"

Affine gltf_matrix(const double *numbers)
{
    Affine matrix = {.shift = {numbers[12], numbers[13], numbers[14]}};
    for (int row = 0; row < 3; row++) {
        matrix.linear.rows[row] = vec3(numbers[row], numbers[4 + row], numbers[8 + row]);
    }
    return matrix;
}

static Status adopt_children(GltfReader *reader, const Field *node)
{
    Field children = field_member(node, "children");
    int count = 0;
    TRY(gltf_list(&children, &count));
    for (int at = 0; at < count; at++) {
        Field index = field_item(&children, at);
        Field child;
        TRY(gltf_follow(&index, &reader->lists[GLTF_NODES], &child));
        int *parent = &reader->nodes.items[child.index].parent;
        if (*parent != NO_PARENT) {
            return FIELD_FAIL(&index, "node %d is a child of node %d already", child.index,
                              *parent);
        }
        *parent = node->index;
    }
    return STATUS_OK;
}

/* A file without scenes shows all of its nodes. */
static Status mark_scene(GltfReader *reader)
{
    const Field *scenes = &reader->lists[GLTF_SCENES];
    Field choice = field_member(&reader->root, "scene");
    Field scene = field_item(scenes, 0);
    TRY(choice.value ? gltf_follow(&choice, scenes, &scene) : STATUS_OK);
    for (int node = 0; node < reader->nodes.count; node++) {
        reader->nodes.items[node].is_in_scene = !scene.value;
    }
    Field roots = field_member(&scene, "nodes");
    int count = 0;
    TRY(gltf_list(&roots, &count));
    for (int at = 0; at < count; at++) {
        Field index = field_item(&roots, at);
        Field root;
        TRY(gltf_follow(&index, &reader->lists[GLTF_NODES], &root));
        reader->nodes.items[root.index].is_in_scene = true;
    }
    return STATUS_OK;
}

/* Its parent has been added. */
static Status add_node(GltfReader *reader, int index)
{
    Character *character = &reader->file->character;
    GltfNode *node = &reader->nodes.items[index];
    int parent_place = NO_PARENT;
    if (node->parent != NO_PARENT) {
        parent_place = reader->nodes.items[node->parent].place;
        node->is_in_scene |= reader->nodes.items[node->parent].is_in_scene;
    }
    node->place = character->parents.count;
    TRY(array_push(&character->parents, parent_place));

    Field field = field_item(&reader->lists[GLTF_NODES], index);
    double matrix[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    double pose[POSE_NODE_NUMBERS] = {0, 0, 0, 0, 0, 0, 1, 1, 1, 1};
    TRY(gltf_numbers(&field, "matrix", ARRAY_LENGTH(matrix), matrix));
    if (!field_has(&field, "matrix")) {
        TRY(gltf_numbers(&field, "translation", 3, pose + POSE_TRANSLATION));
        TRY(gltf_numbers(&field, "rotation", 4, pose + POSE_ROTATION));
        TRY(gltf_numbers(&field, "scale", 3, pose + POSE_SCALE));
    }
    TRY(array_push(&character->matrices, gltf_matrix(matrix)));
    return array_append(&character->rest_pose, pose, POSE_NODE_NUMBERS);
}

/* Adds the node, after those of its ancestors that are not there yet. */
static Status add_lineage(GltfReader *reader, int node, IntArray *lineage)
{
    const GltfNode *nodes = reader->nodes.items;
    for (; node != NO_PARENT && nodes[node].place == GLTF_NONE; node = nodes[node].parent) {
        if (lineage->count == reader->nodes.count) {
            Field field = field_item(&reader->lists[GLTF_NODES], node);
            return FIELD_FAIL(&field, "is its own ancestor");
        }
        TRY(array_push(lineage, node));
    }
    while (lineage->count > 0) {
        TRY(add_node(reader, lineage->items[--lineage->count]));
    }
    return STATUS_OK;
}

Status gltf_read_nodes(GltfReader *reader)
{
    for (int node = 0; node < reader->nodes.count; node++) {
        reader->nodes.items[node] = (GltfNode){.parent = NO_PARENT, .place = GLTF_NONE};
    }
    for (int node = 0; node < reader->nodes.count; node++) {
        Field field = field_item(&reader->lists[GLTF_NODES], node);
        TRY(gltf_check_object(&field));
        TRY(adopt_children(reader, &field));
    }
    TRY(mark_scene(reader));
    SCRATCH IntArray lineage = {0};
    for (int node = 0; node < reader->nodes.count; node++) {
        TRY(add_lineage(reader, node, &lineage));
    }
    return STATUS_OK;
}
