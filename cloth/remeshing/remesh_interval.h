/* Cloth that is slow, or that keeps its shape as it goes, can keep its mesh for some frames. */
#pragma once

#include "model/world.h"

/* How many frames apart the remeshes are at present: a power of two. They fall on its multiples. */
Status remesh_interval(World *world, const State *state, int *frames);
