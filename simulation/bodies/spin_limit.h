/* BDF2 adds energy to a body that turns far in a step, and so spins it up without end. A needle
 * that rolls, or is hit off its axis, can spin faster than the shortest step follows. */
#pragma once

#include "simulation/bodies/bodies.h"

/* Brakes each rigid body to `fastest` radians a second. */
void limit_spins(Bodies *bodies, Packed *packed, double fastest);
