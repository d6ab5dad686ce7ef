/* On which side of a shell each point of an octree is. */
#pragma once

#include "base/cancel.h"
#include "mesh/tetrahedra/fill/octree.h"
#include "mesh/tetrahedra/fill/shell.h"

typedef enum Side {
    SIDE_OUTSIDE,
    SIDE_ON,
    SIDE_INSIDE
} Side;

/* In spacings: a point this near the surface is on it. */
#define ON_SURFACE 1e-3

/* Replaces `sides` with a Side for each point. */
Status sides_find(const Octree *octree, const Shell *shell, Cancel cancel, ByteArray *sides,
                  Error *error);
