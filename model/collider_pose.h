/* Where the scene has a collider's points at any time. */
#pragma once

#include "model/model.h"

/* A plane has three points: a triangle in it that faces its way. */
int collider_point_count(const Collider *collider);

/* Writes that many points, for `time` in seconds from frame 0. One thread at a time may pose a
 * collider, as a character works in memory of its own. The pool may be NULL. */
void collider_pose(const Model *model, const Collider *collider, double time, Pool *pool,
                   Vec3 *points);

/* Likewise, but before its keys have moved it. */
void collider_shape(const Model *model, const Collider *collider, double time, Pool *pool,
                    Vec3 *points);
