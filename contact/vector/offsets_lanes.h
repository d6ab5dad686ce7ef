/* Differences of positions, taken in doubles and then rounded to floats. */
#pragma once

#include "base/math/vec.h"
#include "gpu/kernels/lanes/lanes.h"

typedef double DoubleQuad __attribute__((vector_size(4 * sizeof(double))));

INLINE DoubleQuad load_position(const Vec3 *position)
{
#if LANE_COUNT == 16
    return _mm256_maskz_loadu_pd(7, position);
#elif LANE_COUNT == 8
    return _mm256_maskload_pd(&position->x, _mm256_set_epi64x(0, -1, -1, -1));
#else
    return (DoubleQuad){position->x, position->y, position->z};
#endif
}

INLINE Quad offset_between(const Vec3 *from, const Vec3 *to)
{
    return __builtin_convertvector(load_position(to) - load_position(from), Quad);
}

INLINE float sum_of_sizes(Quad value)
{
    return fabsf(value[0]) + fabsf(value[1]) + fabsf(value[2]);
}
