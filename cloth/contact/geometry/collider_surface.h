/* A collider as contact sees it: its patches, and where its points are at any time. */
#pragma once

#include "cloth/contact/geometry/surfaces.h"

/* Fills the zeroed object of that number with its shape at the start, and appends its patches. */
Status surfaces_add_collider(Surfaces *surfaces, int index);

/* Writes where the scene wants one collider's points at `time`. */
void surfaces_place_collider(const Surfaces *surfaces, int object, double time, Vec3 *points);

/* Writes where a State has one collider's points: at their targets, plus their offsets. */
void surfaces_collider_in_state(const Surfaces *surfaces, int object, const State *state,
                                Vec3 *points);
