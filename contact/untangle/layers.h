/* Which of two cloths belongs outside, and which way that is. */
#pragma once

#include "contact/geometry/surface_query.h"

/* 1 if the first object's `layer` is the higher, -1 if the second's is, and 0 if they are equal or
 * either has none. */
int layer_order(const Surfaces *surfaces, int first, int second);

/* Sets each of `ways` to the direction that leads out from its place, on the cloth `inner`: away
 * from the nearest body, or where there is none, up and away from that cloth's middle. */
Status layer_ways_out(SurfaceQuery *query, const Surfaces *surfaces, const Vec3 *points, int inner,
                      const Vec3 *places, int count, Vec3 *ways);
