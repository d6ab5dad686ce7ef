/* What may change from frame to frame: an input's positions and weights, a wind, gravity. Each has
 * a value for every frame from the scene, and a host may put its own in the place of that. */
#pragma once

#include "base/json/field.h"
#include "scene/placing.h"
#include "scene/source.h"

/* m. A thousand kilometres out, a double still resolves a nanometre. */
#define COORDINATE_RANGE ((Range){-1e6, 1e6, " m"})
#define SPEED_RANGE ((Range){-1e4, 1e4, " m/s"})

typedef enum ChannelKind {
    CHANNEL_GRAVITY,
    CHANNEL_WIND,
    CHANNEL_POSITIONS,
    CHANNEL_PIN_WEIGHTS,
    CHANNEL_DETAIL,
} ChannelKind;

typedef enum ChannelOwner {
    OWNER_WORLD,
    OWNER_CLOTH,
    OWNER_SOLID,
    OWNER_COLLIDER,
} ChannelOwner;

typedef struct Channel {
    char object[OBJECT_NAME_BYTES]; /* "cloths.0"; empty for the world */
    ChannelOwner owner;
    int index; /* among the owners of its kind */
    ChannelKind kind;
    int width;          /* numbers in one frame's value */
    DoubleArray frames; /* value after value from frame 0; the last is held; empty for none */
    int first_change;   /* of positions: the first of those frames that is not as the input */
    bool is_closed;     /* to hosts */
    Placing placing;    /* of positions */
} Channel;

typedef ARRAY(Channel) ChannelArray;

void channels_free(ChannelArray *channels);
/* Its index, or -1. */
int channels_find(const ChannelArray *channels, const char *object, ChannelKind kind);

/* Its key in a scene, and its column in a frame's file. */
const char *channel_key(ChannelKind kind);
Range channel_range(ChannelKind kind);
/* Refuses a value of the wrong size, or with a number that is out of range or not a number. */
Status channel_check(const Channel *channel, const double *values, size_t count, Error *error);

/* A host's values for one frame, by channel; empty where it has given none. Zeroed, it is empty. */
typedef ARRAY(DoubleArray) FrameInputs;

void frame_inputs_free(FrameInputs *inputs);
/* Keeps the memory. */
void frame_inputs_clear(FrameInputs *inputs);
/* Replaces one channel's value, unless it fails. */
Status frame_inputs_set(FrameInputs *inputs, int channel, const double *values, int count);
/* Copies the values that `over` has. */
Status frame_inputs_overlay(FrameInputs *inputs, const FrameInputs *over);

bool frame_inputs_has(const FrameInputs *inputs, int channel);
/* The host's value, else the scene's at that frame, else NULL. */
const double *frame_inputs_value(const FrameInputs *inputs, const ChannelArray *channels,
                                 int channel, int frame);
