/* Brings the channels' values into the Model, which is all that a simulation sees. */
#pragma once

#include "scene/scene.h"

/* Gives the owner of a channel of positions these poses of its input, one after another, as its
 * lead-in. */
Status scene_set_lead_in(Scene *scene, const Channel *channel, const Vec3Array *poses);

/* Readies the model for making `frame`, from the host's inputs of the frame before it and of
 * itself. The model depends on these alone, not on earlier calls. */
Status scene_apply_inputs(Scene *scene, int frame, const FrameInputs *before,
                          const FrameInputs *now);
