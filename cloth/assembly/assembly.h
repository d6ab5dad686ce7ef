/* Puts garments on their bodies, in one phase between the first frame and the next. It takes no
 * time and cheats: see toile.h. It ends with the seams shut and nothing crossed, and the simulation
 * does the rest. */
#pragma once

#include "model/world.h"

/* m: the longest edge that a garment is assembled with. */
double assembly_edge(const Cloth *cloth);

/* Moves the nodes of the cloths that the world has as assembled. The ends of each closed thread
 * coincide if it is to be welded. Warns `too_small`. */
Status assemble_garments(World *world, State *state, FrameOutput *output);

/* 1/s: how a garment's motion is damped at an age in seconds, while it lets out its folds. */
double settling_drag(const Cloth *cloth, double age);
