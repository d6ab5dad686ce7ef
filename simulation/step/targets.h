/* Where the scene has the kinematic points, which are pins and colliders. The world must be packed,
 * and have its surfaces. */
#pragma once

#include "model/world.h"

/* Replaces `points` with all of them as the state has them, and finds their offsets. */
Status targets_load_state(World *world, const State *state, Vec3Array *points);

/* Stores those of the colliders' `points` that are off their targets. */
Status targets_store_state(const World *world, const Vec3 *points, State *state);

/* After pins have let go. */
Status targets_list_pins(World *world);

void targets_place(World *world, double time);
