/* Brings input that starts crossed apart, before the first frame. */
#pragma once

#include "cloth/step.h"

/* Takes steps in which no time passes and nothing acts but the cloth itself, contact and the
 * untangler's pulls, until nothing crosses or no more is gained. Then warns `starts_crossed` of
 * what is left. The rest shape stays the input's, and a State with no crossings stays as it is. */
Status untangle_start(Step *step, State *state, FrameOutput *output);
