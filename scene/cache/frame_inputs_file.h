/* A host's values for one frame, as columns of that frame's file. */
#pragma once

#include "scene/cache/archive.h"
#include "scene/scene.h"

Status frame_inputs_put(ArchiveWriter *writer, const ChannelArray *channels,
                        const FrameInputs *inputs);

/* Replaces `inputs` with those of a frame in a run's directory. */
Status frame_inputs_read(const char *directory, int frame, const ChannelArray *channels,
                         FrameInputs *inputs, Error *error);

/* Puts what a host animated where the run had it at that frame. */
Status frame_inputs_restore(const char *directory, int frame, Scene *scene, Error *error);
