/* What may change from frame to frame: an input's positions and weights, a wind, gravity. Each has
 * a value for every frame from the scene, and a host may put its own in the place of that. */
#pragma once

#include "base/json/field.h"
#include "scene/read/placing.h"
#include "scene/source.h"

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

/* A host's values for one frame, by channel; empty where it has given none. A zeroed Cue is empty.
 */
typedef ARRAY(DoubleArray) Cue;

void cue_free(Cue *cue);
/* Keeps the memory. */
void cue_clear(Cue *cue);
/* Replaces one channel's value, unless it fails. */
Status cue_set(Cue *cue, int channel, const double *values, int count);
/* Copies the values that `over` has. */
Status cue_overlay(Cue *cue, const Cue *over);

bool cue_has(const Cue *cue, int channel);
/* The cue's value, else the scene's at that frame, else NULL. */
const double *cue_value(const Cue *cue, const ChannelArray *channels, int channel, int frame);
