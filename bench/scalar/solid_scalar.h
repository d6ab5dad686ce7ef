/* The kernel solid_elements, compiled from its own source for one tetrahedron at a time. */
#pragma once

#include "base/array.h"

/* The kernel's arguments, on the host. */
typedef struct ScalarSolid {
    int count;
    const int *corners;
    const float *tetrahedra, *traits;
    FloatArray outsets, shifts, corner_forces, blocks;
    float rate;
} ScalarSolid;

void scalar_solid_elements(const ScalarSolid *solid);
