/* Divides a frame into steps: shorter where the cloth is hard to follow, and again after a failure.
 */
#pragma once

#include "cloth/step.h"
#include "cloth/tearing/tearing.h"

/* The first step that the next frame would try. */
Scheme pace_first_step(const Model *model, const State *state);

/* Makes `state` the next frame, on its mesh as it is but for tears. */
Status pace_frame(Step *step, Tearing *tearing, State *state, FrameOutput *output);
