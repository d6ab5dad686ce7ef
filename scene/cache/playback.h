/* Reads a run's frames in any order, fast enough to scrub through: at first only the columns that
 * it takes to show a frame. */
#pragma once

#include "scene/cache/frame_file.h"

/* Zero it, then set the first three, which must outlive it. */
typedef struct Playback {
    const char *directory;
    const Model *model;
    uint64_t identity;
    /* Of the frame last read: see frame_get_outline. */
    State outline;
    State spare; /* read into first, so that a failure leaves the outline alone */
    Archive archive;
    FrameScratch scratch;
} Playback;

void playback_free(Playback *playback);

/* Replaces the outline and `report`, and appends the frame's warnings. */
Status playback_read(Playback *playback, int frame, FrameReport *report, WarningArray *warnings,
                     Error *error);

/* Replaces `state` with all of the outline's frame; on failure, with an empty one. */
Status playback_read_whole(Playback *playback, State *state, Error *error);

/* The last frame that has a file, or -1. A run may be adding more. */
Status playback_last_frame(const Playback *playback, int *frame, Error *error);
