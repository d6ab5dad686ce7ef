/* Differences of positions, taken in doubles and then rounded to floats. */
#pragma once

#include "base/math/vec.h"
#include "gpu/kernels/lanes/lanes.h"

typedef double DoubleQuad __attribute__((vector_size(4 * sizeof(double))));

INLINE Quad offset_between(const Vec3 *from, const Vec3 *to)
{
    return __builtin_convertvector(
        (DoubleQuad){to->x, to->y, to->z} - (DoubleQuad){from->x, from->y, from->z}, Quad);
}
