/* What moves a mesh's vertices: a skeleton, a skin, morph targets and one clip, as plain arrays.
 *
 * A pose is a list of numbers: each node's translation, rotation (a quaternion, w last) and scale,
 * then the morph weights. */
#pragma once

#include "base/array.h"
#include "base/math/affine.h"

enum {
    NO_PARENT = -1,
    /* Among a node's numbers in a pose. */
    POSE_TRANSLATION = 0,
    POSE_ROTATION = 3,
    POSE_SCALE = 7,
    POSE_NODE_NUMBERS = 10,
};

typedef enum Interpolation {
    INTERPOLATION_STEP,
    INTERPOLATION_LINEAR,
    INTERPOLATION_CUBIC, /* each key has an in-tangent, a value and an out-tangent */
} Interpolation;

/* Keyframes for some numbers of the pose. */
typedef struct Track {
    int target; /* the first of them */
    int width;
    int is_rotation;
    int interpolation;
    int keys;
    int first_time;  /* in `key_times` */
    int first_value; /* in `key_values` */
} Track;

/* A morph target: a run of `morph_vertices` and `morph_offsets`. */
typedef struct Morph {
    int weight; /* its place in the pose */
    int first;
    int count;
} Morph;

typedef ARRAY(Affine) AffineArray;

/* A zeroed Character is empty. */
typedef struct Character {
    IntArray parents;     /* by node: an earlier node, or NO_PARENT */
    AffineArray matrices; /* by node: a fixed transform, which acts after the pose's */
    DoubleArray rest_pose;

    /* By joint. A mesh without a skin has one joint, at its own node. */
    IntArray joint_nodes;
    AffineArray inverse_binds;

    Vec3Array bind_positions; /* by vertex */
    IntArray influence_ends;  /* by vertex: where its run of the next two arrays ends */
    IntArray influence_joints;
    DoubleArray influence_weights; /* a vertex's sum to 1 */

    ARRAY(Morph) morphs;
    IntArray morph_vertices;
    Vec3Array morph_offsets;

    ARRAY(Track) tracks;
    FloatArray key_times; /* s, rising within a track */
    FloatArray key_values;
} Character;

/* Each array, with the one type of number that its items hold. */
#define CHARACTER_ARRAYS(X)                                                                        \
    X(parents, int)                                                                                \
    X(matrices, double)                                                                            \
    X(rest_pose, double)                                                                           \
    X(joint_nodes, int)                                                                            \
    X(inverse_binds, double)                                                                       \
    X(bind_positions, double)                                                                      \
    X(influence_ends, int)                                                                         \
    X(influence_joints, int)                                                                       \
    X(influence_weights, double)                                                                   \
    X(morphs, int)                                                                                 \
    X(morph_vertices, int)                                                                         \
    X(morph_offsets, double)                                                                       \
    X(tracks, int)                                                                                 \
    X(key_times, float)                                                                            \
    X(key_values, float)

static inline bool character_is_empty(const Character *character)
{
    return character->bind_positions.count == 0;
}

static inline int character_first_influence(const Character *character, int vertex)
{
    return vertex > 0 ? character->influence_ends.items[vertex - 1] : 0;
}

static inline int track_values_per_key(const Track *track)
{
    return track->interpolation == INTERPOLATION_CUBIC ? 3 : 1;
}

void character_free(Character *character);
Status character_copy(Character *copy, const Character *character);
uint64_t character_checksum(const Character *character);

/* Whether its counts agree and its indices are in range, as posing takes for granted. */
bool character_is_valid(const Character *character);
