#include "mesh/character/character.h"

#include "mesh/checksum.h"

void character_free(Character *character)
{
#define FREE(name, Number) array_free(&character->name);
    CHARACTER_ARRAYS(FREE)
#undef FREE
}

Status character_copy(Character *copy, const Character *character)
{
#define COPY(name, Number) TRY(array_copy(&copy->name, &character->name));
    CHARACTER_ARRAYS(COPY)
#undef COPY
    return STATUS_OK;
}

uint64_t character_checksum(const Character *character)
{
    uint64_t checksum = 0;
#define ADD(name, Number) checksum = array_checksum(&character->name, checksum);
    CHARACTER_ARRAYS(ADD)
#undef ADD
    return checksum;
}

static bool run_fits(int first, int64_t length, int count)
{
    return first >= 0 && length >= 0 && first + length <= count;
}

static bool are_indices(const IntArray *indices, int count)
{
    for (int at = 0; at < indices->count; at++) {
        if (!run_fits(indices->items[at], 1, count)) {
            return false;
        }
    }
    return true;
}

static bool skeleton_is_valid(const Character *character)
{
    int nodes = character->parents.count;
    for (int node = 0; node < nodes; node++) {
        int parent = character->parents.items[node];
        if (parent < NO_PARENT || parent >= node) {
            return false;
        }
    }
    return character->matrices.count == nodes &&
           character->rest_pose.count >= (int64_t)POSE_NODE_NUMBERS * nodes &&
           character->inverse_binds.count == character->joint_nodes.count &&
           are_indices(&character->joint_nodes, nodes);
}

static bool skin_is_valid(const Character *character)
{
    int influences = character->influence_joints.count;
    for (int vertex = 0; vertex < character->influence_ends.count; vertex++) {
        int end = character->influence_ends.items[vertex];
        if (end <= character_first_influence(character, vertex) || end > influences) {
            return false;
        }
    }
    return character->influence_ends.count == character->bind_positions.count &&
           character->influence_weights.count == influences &&
           are_indices(&character->influence_joints, character->joint_nodes.count);
}

static bool morphs_are_valid(const Character *character)
{
    int offsets = character->morph_offsets.count;
    for (int index = 0; index < character->morphs.count; index++) {
        const Morph *morph = &character->morphs.items[index];
        if (!run_fits(morph->weight, 1, character->rest_pose.count) ||
            !run_fits(morph->first, morph->count, offsets)) {
            return false;
        }
    }
    return character->morph_vertices.count == offsets &&
           are_indices(&character->morph_vertices, character->bind_positions.count);
}

static bool track_is_valid(const Character *character, const Track *track)
{
    return track->keys > 0 && (!track->is_rotation || track->width == 4) &&
           track->interpolation >= INTERPOLATION_STEP &&
           track->interpolation <= INTERPOLATION_CUBIC &&
           run_fits(track->target, track->width, character->rest_pose.count) &&
           run_fits(track->first_time, track->keys, character->key_times.count) &&
           run_fits(track->first_value, 0, character->key_values.count) &&
           (int64_t)track->keys * track->width <=
               (character->key_values.count - track->first_value) / track_values_per_key(track);
}

bool character_is_valid(const Character *character)
{
    for (int track = 0; track < character->tracks.count; track++) {
        if (!track_is_valid(character, &character->tracks.items[track])) {
            return false;
        }
    }
    return skeleton_is_valid(character) && skin_is_valid(character) && morphs_are_valid(character);
}
