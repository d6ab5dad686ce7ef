/* The tetrahedra of an octree, before they are warped and clipped. Among cubes of one size they are
 * those of a body-centred cubic lattice. */
#pragma once

#include "mesh/tetrahedra/fill/sides.h"

/* Points of the octree, in the order that gives a positive volume. */
typedef struct PointTetrahedron {
    int points[4];
} PointTetrahedron;

typedef ARRAY(PointTetrahedron) Background;

/* Appends those that are not wholly outside. */
Status background_build(const Octree *octree, const ByteArray *sides, Cancel cancel,
                        Background *background, Error *error);
