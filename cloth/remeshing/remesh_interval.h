/* Tells when a scene is so still that sizing it anew would change next to nothing. */
#pragma once

#include "model/world.h"

/* Whether the frame after `state` may keep its meshes. Every few frames it may not, however still,
 * so that slow change is followed too. */
Status remesh_can_wait(World *world, const State *state, bool *can_wait);
