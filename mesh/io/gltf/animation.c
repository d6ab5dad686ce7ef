/* Finds an animation, and turns its channels into the character's tracks. */
#include <string.h>

#include "base/text/text.h"
#include "mesh/io/gltf/reader.h"

enum {
    LISTED_BYTES = 600, /* of names in a message, which leaves room for the paths before them */
    NAME_BYTES = 100,
};

typedef enum Property {
    PROPERTY_TRANSLATION,
    PROPERTY_ROTATION,
    PROPERTY_SCALE,
    PROPERTY_WEIGHTS,
} Property;

static Status list_names(GltfReader *reader)
{
    const json_t *animations = reader->lists[GLTF_ANIMATIONS].value;
    json_t *names = reader->file->animations = json_array();
    for (size_t index = 0; names && index < json_array_size(animations); index++) {
        json_t *name = json_object_get(json_array_get(animations, index), "name");
        TRY(json_push(names, json_is_string(name) ? json_incref(name) : json_null()));
    }
    return names ? STATUS_OK : STATUS_NO_MEMORY;
}

static Status describe_names(const json_t *names, CharArray *text)
{
    int count = (int)json_array_size(names);
    TRY(text_append(text, count > 0 ? "it has " : "it has none"));
    for (int index = 0; index < count; index++) {
        if (text->count > LISTED_BYTES) {
            return text_format(text, ", and %d more, which `pleat info` lists", count - index);
        }
        const char *name = json_string_value(json_array_get(names, index));
        TRY(text_append(text, index > 0 ? ", " : ""));
        TRY(name ? text_format(text, "\"%.*s\"", NAME_BYTES, name)
                 : text_format(text, "%d (no name)", index));
    }
    return STATUS_OK;
}

static Status find_animation(const GltfReader *reader, const GltfAnimation *wanted, Field *found)
{
    const json_t *names = reader->file->animations;
    for (int index = 0; index < (int)json_array_size(names); index++) {
        const char *name = json_string_value(json_array_get(names, index));
        if (wanted->name ? name && strcmp(name, wanted->name) == 0 : index == wanted->index) {
            *found = field_item(&reader->lists[GLTF_ANIMATIONS], index);
            return STATUS_OK;
        }
    }
    SCRATCH CharArray text = {0};
    TRY(describe_names(names, &text));
    return wanted->name ? FAIL(reader->error, STATUS_BAD_INPUT, "%s: has no animation \"%.*s\"; %s",
                               reader->path, NAME_BYTES, wanted->name, text.items)
                        : FAIL(reader->error, STATUS_BAD_INPUT,
                               "%s: has no animation %d, counted from 0; %s", reader->path,
                               wanted->index, text.items);
}

/* A channel without a node is an extension's. Those that colour or light the scene do no harm. */
static Status check_moves_nothing(const Field *target)
{
    Field extensions = field_member(target, "extensions");
    Field extension = field_member(&extensions, "KHR_animation_pointer");
    const char *pointer = json_string_value(field_member(&extension, "pointer").value);
    if (pointer && strncmp(pointer, "/nodes/", strlen("/nodes/")) == 0) {
        return FIELD_FAIL(target,
                          "pleat does not read KHR_animation_pointer; export the file without it");
    }
    return STATUS_OK;
}

/* Leaves the track's width 0 if the target is of no use. */
static Status read_target(GltfReader *reader, const Field *target, Track *track)
{
    static const char *const PATHS[] = {[PROPERTY_TRANSLATION] = "translation",
                                        [PROPERTY_ROTATION] = "rotation",
                                        [PROPERTY_SCALE] = "scale",
                                        [PROPERTY_WEIGHTS] = "weights",
                                        NULL};
    static const int OFFSETS[] = {POSE_TRANSLATION, POSE_ROTATION, POSE_SCALE};
    Field index = field_member(target, "node");
    if (!index.value) {
        return check_moves_nothing(target);
    }
    Field field;
    int property = 0;
    TRY(gltf_follow(&index, &reader->lists[GLTF_NODES], &field));
    TRY(field_require(target, "path"));
    TRY(gltf_choice(target, "path", PATHS, &property));
    const GltfNode *node = &reader->nodes.items[field.index];
    if (property == PROPERTY_WEIGHTS) {
        track->target = node->first_weight;
        track->width = node->weight_count;
        return STATUS_OK;
    }
    if (field_has(&field, "matrix")) {
        return FIELD_FAIL(target, "moves node %d, which has a fixed \"matrix\"", field.index);
    }
    track->target = POSE_NODE_NUMBERS * node->place + OFFSETS[property];
    track->is_rotation = property == PROPERTY_ROTATION;
    track->width = track->is_rotation ? 4 : 3;
    return STATUS_OK;
}

static Status append_floats(FloatArray *floats, const DoubleArray *numbers)
{
    for (int at = 0; at < numbers->count; at++) {
        TRY(array_push(floats, (float)numbers->items[at]));
    }
    return STATUS_OK;
}

static Status read_times(GltfReader *reader, const Field *sampler, Track *track)
{
    DoubleArray *times = &reader->numbers;
    Field input = field_member(sampler, "input");
    times->count = 0;
    track->keys = GLTF_ANY_COUNT;
    TRY(gltf_accessor(reader, &input, 1, &track->keys, times));
    for (int key = 1; key < track->keys; key++) {
        if (times->items[key] < times->items[key - 1]) {
            return FIELD_FAIL(&input, "has key %d at %g s, before the key that it follows", key,
                              times->items[key]);
        }
    }
    track->first_time = reader->file->character.key_times.count;
    return append_floats(&reader->file->character.key_times, times);
}

static Status read_values(GltfReader *reader, const Field *sampler, Track *track)
{
    Character *character = &reader->file->character;
    bool is_weights = track->target >= POSE_NODE_NUMBERS * character->parents.count;
    int width = is_weights ? 1 : track->width;
    int64_t needed = (int64_t)track->keys * track_values_per_key(track) * (track->width / width);
    int count = needed < INT_MAX ? (int)needed : INT_MAX;
    Field output = field_member(sampler, "output");
    reader->numbers.count = 0;
    TRY(gltf_accessor(reader, &output, width, &count, &reader->numbers));
    track->first_value = character->key_values.count;
    return append_floats(&character->key_values, &reader->numbers);
}

static Status read_channel(GltfReader *reader, const Field *channel, const Field *samplers)
{
    static const char *const INTERPOLATIONS[] = {[INTERPOLATION_STEP] = "STEP",
                                                 [INTERPOLATION_LINEAR] = "LINEAR",
                                                 [INTERPOLATION_CUBIC] = "CUBICSPLINE",
                                                 NULL};
    Track track = {.interpolation = INTERPOLATION_LINEAR};
    TRY(field_require(channel, "target"));
    Field target = field_member(channel, "target");
    TRY(read_target(reader, &target, &track));
    if (track.width == 0) {
        return STATUS_OK;
    }
    Field index = field_member(channel, "sampler");
    Field sampler;
    TRY(gltf_follow(&index, samplers, &sampler));
    TRY(gltf_choice(&sampler, "interpolation", INTERPOLATIONS, &track.interpolation));
    TRY(read_times(reader, &sampler, &track));
    TRY(read_values(reader, &sampler, &track));
    return array_push(&reader->file->character.tracks, track);
}

Status gltf_read_animation(GltfReader *reader, const GltfAnimation *animation)
{
    TRY(list_names(reader));
    if (!animation) {
        return STATUS_OK;
    }
    Field found = {0};
    TRY(find_animation(reader, animation, &found));
    TRY(field_require(&found, "channels"));
    Field channels = field_member(&found, "channels");
    Field samplers = field_member(&found, "samplers");
    int count = 0;
    TRY(gltf_list(&channels, &count));
    for (int index = 0; index < count; index++) {
        Field channel = field_item(&channels, index);
        TRY(read_channel(reader, &channel, &samplers));
    }
    return STATUS_OK;
}
