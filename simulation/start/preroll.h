/* Makes frame 0 of the frames that are simulated before it, whose numbers are negative. */
#pragma once

#include "model/world.h"

/* Adds the work of the frames before to the report of the one that followed them. */
void preroll_add_work(const FrameReport *before, FrameReport *report);

/* Gives frame 0 the warnings from number `first` on. Of each code it keeps those of the earliest
 * frame that has any. */
void preroll_gather_warnings(WarningArray *warnings, int first);

/* Adds each object's starting velocity to its nodes that are not pinned, and leaves the world
 * packed. */
Status preroll_launch(World *world, State *state);
