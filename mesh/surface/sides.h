/* The sides of a Surface's faces. */
#pragma once

#include "base/sort.h"
#include "mesh/surface/surface.h"

/* A side is 3 * face + k, and runs from the face's corner k to the next. */
static inline int side_corner(const TriangleArray *faces, int side, int step)
{
    return faces->items[side / 3].corners[(side % 3 + step) % 3];
}

/* Every side, keyed by its edge and sorted: a run is all the faces on one edge. */
Status sort_sides(const Surface *surface, KeyedArray *sides);
