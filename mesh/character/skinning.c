#include "mesh/character/skinning.h"

#include <string.h>

#include "mesh/character/clip.h"

enum {
    VERTICES_PER_CHUNK = 512
};

void poser_free(Poser *poser)
{
    array_free(&poser->pose, &poser->nodes, &poser->joints);
}

Status poser_prepare(Poser *poser, const Character *character)
{
    TRY(array_resize(&poser->pose, character->rest_pose.count));
    TRY(array_resize(&poser->nodes, character->parents.count));
    return array_resize(&poser->joints, character->joint_nodes.count);
}

/* The quaternion may have any length; a zero one does not turn. */
static Mat3 rotation_matrix(const double quaternion[4])
{
    double x = quaternion[0];
    double y = quaternion[1];
    double z = quaternion[2];
    double w = quaternion[3];
    double norm = x * x + y * y + z * z + w * w;
    double s = norm > 0 ? 2 / norm : 0;
    return (Mat3){{
        {1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w)},
        {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w)},
        {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y)},
    }};
}

static Affine local_transform(const double numbers[POSE_NODE_NUMBERS])
{
    const double *shift = numbers + POSE_TRANSLATION;
    const double *scale = numbers + POSE_SCALE;
    Affine local = {rotation_matrix(numbers + POSE_ROTATION), {shift[0], shift[1], shift[2]}};
    for (int k = 0; k < 3; k++) {
        Vec3 *row = &local.linear.rows[k];
        *row = vec3(row->x * scale[0], row->y * scale[1], row->z * scale[2]);
    }
    return local;
}

static void place_joints(const Character *character, const Poser *poser, const Affine *root)
{
    Affine *nodes = poser->nodes.items;
    for (int node = 0; node < character->parents.count; node++) {
        int parent = character->parents.items[node];
        Affine local = local_transform(poser->pose.items + POSE_NODE_NUMBERS * node);
        local = affine_compose(&character->matrices.items[node], &local);
        nodes[node] = affine_compose(parent == NO_PARENT ? root : &nodes[parent], &local);
    }
    for (int joint = 0; joint < character->joint_nodes.count; joint++) {
        poser->joints.items[joint] = affine_compose(&nodes[character->joint_nodes.items[joint]],
                                                    &character->inverse_binds.items[joint]);
    }
}

static void morph_vertices(const Character *character, const double *pose, Vec3 *positions)
{
    memcpy(positions, character->bind_positions.items,
           character->bind_positions.count * sizeof *positions);
    for (int index = 0; index < character->morphs.count; index++) {
        const Morph *morph = &character->morphs.items[index];
        double weight = pose[morph->weight];
        for (int at = morph->first; weight != 0 && at < morph->first + morph->count; at++) {
            Vec3 *position = &positions[character->morph_vertices.items[at]];
            *position = vec3_add_scaled(*position, character->morph_offsets.items[at], weight);
        }
    }
}

typedef struct Skinning {
    const Character *character;
    const Affine *joints;
    Vec3 *positions;
} Skinning;

static void skin_vertices(void *context, int first, int end)
{
    const Character *character = ((const Skinning *)context)->character;
    const Affine *joints = ((const Skinning *)context)->joints;
    Vec3 *positions = ((const Skinning *)context)->positions;
    int at = first > 0 ? character->influence_ends.items[first - 1] : 0;
    for (int vertex = first; vertex < end; vertex++) {
        Vec3 sum = {0};
        for (; at < character->influence_ends.items[vertex]; at++) {
            const Affine *joint = &joints[character->influence_joints.items[at]];
            sum = vec3_add_scaled(sum, affine_apply(joint, positions[vertex]),
                                  character->influence_weights.items[at]);
        }
        positions[vertex] = sum;
    }
}

void character_pose(const Character *character, const Poser *poser, const Affine *root, double time,
                    double share, Pool *pool, Vec3 *positions)
{
    clip_sample(character, time, share, poser->pose.items);
    place_joints(character, poser, root);
    morph_vertices(character, poser->pose.items, positions);
    pool_run(pool, character->bind_positions.count, VERTICES_PER_CHUNK, skin_vertices,
             &(Skinning){character, poser->joints.items, positions});
}
