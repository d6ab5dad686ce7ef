/* Morph targets, and their weights at rest. Only the vertices that a target moves are kept. */
#include <xxhash.h>

#include "mesh/io/gltf/reader.h"

/* Exporters leave the targets out of a primitive that none of them moves. */
static Status count_targets(const Field *mesh, int *most)
{
    Field primitives = field_member(mesh, "primitives");
    for (int index = 0; index < (int)json_array_size(primitives.value); index++) {
        Field primitive = field_item(&primitives, index);
        Field targets = field_member(&primitive, "targets");
        int count = 0;
        TRY(gltf_list(&targets, &count));
        *most = int_max(*most, count);
    }
    return STATUS_OK;
}

Status gltf_read_weights(GltfReader *reader, const Field *node, const Field *mesh)
{
    DoubleArray *pose = &reader->file->character.rest_pose;
    GltfNode *shown = &reader->nodes.items[node->index];
    shown->first_weight = pose->count;
    TRY(count_targets(mesh, &shown->weight_count));
    if (shown->weight_count == 0) {
        return STATUS_OK;
    }
    TRY(gltf_spend(reader, shown->weight_count));
    TRY(array_grow_zeroed(pose, pose->count + shown->weight_count));
    return gltf_numbers(field_has(node, "weights") ? node : mesh, "weights", shown->weight_count,
                        pose->items + shown->first_weight);
}

static Status read_target(GltfReader *reader, const Field *index, int weight, int count)
{
    Character *character = &reader->file->character;
    reader->numbers.count = 0;
    TRY(gltf_accessor(reader, index, 3, &count, &reader->numbers));
    Morph morph = {.weight = weight, .first = character->morph_vertices.count};
    int first_vertex = character->bind_positions.count - count;
    for (int vertex = 0; vertex < count; vertex++) {
        const double *xyz = reader->numbers.items + 3 * vertex;
        Vec3 offset = vec3(xyz[0] + 0.0, xyz[1] + 0.0, xyz[2] + 0.0); /* no negative zero */
        if (vec3_length_squared(offset) == 0) {
            continue;
        }
        reader->signatures.items[first_vertex + vertex] +=
            XXH3_64bits_withSeed(&offset, sizeof offset, (uint64_t)weight);
        TRY(array_push(&character->morph_vertices, first_vertex + vertex));
        TRY(array_push(&character->morph_offsets, offset));
        morph.count++;
    }
    return array_push(&character->morphs, morph);
}

Status gltf_read_morphs(GltfReader *reader, const Field *primitive, const GltfInstance *instance,
                        int count)
{
    Field targets = field_member(primitive, "targets");
    int target_count = (int)json_array_size(targets.value);
    TRY(gltf_spend(reader, target_count));
    for (int at = 0; at < target_count; at++) {
        Field target = field_item(&targets, at);
        Field index = field_member(&target, "POSITION");
        TRY(index.value ? read_target(reader, &index, instance->node->first_weight + at, count)
                        : STATUS_OK);
    }
    return STATUS_OK;
}
