/* Divides a frame into steps: shorter where the motion is hard to follow, and again after a
 * failure. */
#pragma once

#include "simulation/step/step.h"

/* The first step that the next frame would try. */
Scheme step_size_first(const Model *model, const State *state);

typedef struct FrameProgress {
    double seconds_left;
    int unsolved; /* steps that were taken all the same */
} FrameProgress;

/* Takes one step from what is left of the frame, or shortens the next one to try. */
Status step_size_advance(Step *step, State *state, FrameProgress *progress, FrameOutput *output);

/* Shortens the next step, after something has torn; and tells when steps are long again. */
void step_size_follow_tear(const Model *model, State *state);
bool step_size_has_settled(const Model *model, const State *state);

/* For a state that is as its frame began. `taken` is the last step of the first try, in seconds. */
void step_size_prepare_retake(const Model *model, State *state, double taken);
