/* Counts crossings by testing every edge against every face. Shares no code with contact. */
#pragma once

#include "mesh/surface/surface.h"

/* Sides of `edged` that pass through a face of `faced`. Both index `points`, and a side is not
 * tested against a face that has one of its ends. */
int brute_crossings_between(const Vec3 *points, const TriangleArray *edged,
                            const TriangleArray *faced);

int brute_self_crossings(const Surface *surface);

/* Sides of either that pass through a face of the other. */
int brute_crossings(const Surface *surface, const Surface *other);
