/* A host's values for one frame, as columns of that frame's file. */
#pragma once

#include "scene/cache/archive.h"
#include "scene/scene.h"

Status cue_put(ArchiveWriter *writer, const ChannelArray *channels, const Cue *cue);

/* Replaces `cue` with that of a frame in a run's directory. */
Status cue_read(const char *directory, int frame, const ChannelArray *channels, Cue *cue,
                Error *error);

/* Puts what a host animated where the run had it at that frame. */
Status cue_restore(const char *directory, int frame, Scene *scene, Error *error);
