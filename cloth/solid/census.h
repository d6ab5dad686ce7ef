/* What a frame's report says of the solids. */
#pragma once

#include "cloth/simulation.h"

/* Adds the faces of their surfaces to the report, and their islands if `with_islands`. */
Status solids_report(const State *state, bool with_islands, FrameReport *report);
