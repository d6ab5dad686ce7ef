/* A frame, stage by stage. Both fill the output's report. */
#pragma once

#include "simulation/step/step.h"

/* Fills an empty State with the first frame, which is before frame 0 if there is a preroll. */
Status frame_start(Step *step, State *state, FrameOutput *output);

/* Makes `state` the next frame. A failure leaves it half made. */
Status frame_advance(Step *step, State *state, FrameOutput *output);
