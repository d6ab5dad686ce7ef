/* Brings input that starts touching or crossed apart, before the first frame. */
#pragma once

#include "simulation/step/step.h"

/* Pushes apart what touches, as contact/separation.h has it, and finds the state's crossings. */
Status separate_start(World *world, State *state);

/* After that, takes steps in which no time passes and nothing acts but the cloth itself, contact
 * and the untangler's pulls, until nothing crosses or no more is gained. The rest shape stays the
 * input's, and a State with no crossings stays as it is. */
Status untangle_start(Step *step, State *state, bool is_assembled, FrameOutput *output);

/* Takes such steps until one is solved. Assembly leaves gathers crushed, and the energy that they
 * let out with is no part of the scene. */
Status let_out_assembled(Step *step, State *state, FrameOutput *output);

/* Warns `starts_crossed` of what is left: either of objects that have just been assembled, or of
 * those that never will be. */
Status warn_of_crossed_start(World *world, const State *state, bool is_assembled,
                             WarningArray *warnings);
