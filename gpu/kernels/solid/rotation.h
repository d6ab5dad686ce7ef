/* Products of 3x3 matrices, and the rotation nearest to one. */
#pragma once

#include "gpu/kernels/nodes/tiles.h"
#include "gpu/kernels/solver/blocks.h"

/* v^T a */
INLINE RowBlock matrix_product(RowBlock a, RowBlock b)
{
    return row_block(row_block_mix(b, a.x), row_block_mix(b, a.y), row_block_mix(b, a.z));
}
INLINE RowBlock matrix_sub(RowBlock a, RowBlock b)
{
    return row_block(lanes3_sub(a.x, b.x), lanes3_sub(a.y, b.y), lanes3_sub(a.z, b.z));
}
INLINE RowBlock matrix_scale(RowBlock a, Lanes factor)
{
    return row_block(lanes3_scale(a.x, factor), lanes3_scale(a.y, factor),
                     lanes3_scale(a.z, factor));
}
INLINE RowBlock matrix_outer(Lanes3 left, Lanes3 right)
{
    return row_block(lanes3_scale(right, left.x), lanes3_scale(right, left.y),
                     lanes3_scale(right, left.z));
}
INLINE RowBlock matrix_add_diagonal(RowBlock a, Lanes value)
{
    a.x.x += value;
    a.y.y += value;
    a.z.z += value;
    return a;
}
INLINE Lanes matrix_dot(RowBlock a, RowBlock b)
{
    return lanes3_dot(a.x, b.x) + lanes3_dot(a.y, b.y) + lanes3_dot(a.z, b.z);
}
INLINE Lanes matrix_trace(RowBlock a)
{
    return a.x.x + a.y.y + a.z.z;
}
INLINE RowBlock matrix_deviator(RowBlock a)
{
    return matrix_add_diagonal(a, matrix_trace(a) * (-1.0f / 3.0f));
}
INLINE RowBlock matrix_cofactors(RowBlock a)
{
    return row_block(lanes3_cross(a.y, a.z), lanes3_cross(a.z, a.x), lanes3_cross(a.x, a.y));
}
INLINE Lanes matrix_determinant(RowBlock a)
{
    return lanes3_dot(a.x, lanes3_cross(a.y, a.z));
}
INLINE RowBlock matrix_symmetric_part(RowBlock a)
{
    Lanes3 others = lanes3(a.x.y + a.y.x, a.x.z + a.z.x, a.y.z + a.z.y);
    return row_symmetric_whole(
        row_symmetric(lanes3(a.x.x, a.y.y, a.z.z), lanes3_scale(others, lanes_splat(0.5f))));
}

/* The vector whose cross product is a - a^T. */
INLINE Lanes3 matrix_curl(RowBlock a)
{
    return lanes3(a.z.y - a.y.z, a.x.z - a.z.x, a.y.x - a.x.y);
}

/* a + the matrix of the cross product with v */
INLINE RowBlock matrix_add_cross(RowBlock a, Lanes3 v)
{
    return row_block(lanes3(a.x.x, a.x.y - v.z, a.x.z + v.y),
                     lanes3(a.y.x + v.z, a.y.y, a.y.z - v.x),
                     lanes3(a.z.x - v.y, a.z.y + v.x, a.z.z));
}

INLINE Lanes3 unit_or_zero(Lanes3 v)
{
    return lanes3_scale(v, 1.0f / lanes_sqrt(at_least(lanes3_dot(v, v), TINY)));
}

/* Makes a positive multiple of a rotation that rotation, and zero the identity. */
INLINE RowBlock orthonormalised(RowBlock a)
{
    a = matrix_add_diagonal(a, lanes_splat(1e-12f));
    Lanes3 x = unit_or_zero(a.x);
    Lanes3 z = unit_or_zero(lanes3_cross(x, a.y));
    return row_block(x, lanes3_cross(z, x), z);
}

/* Newton's method starts within a fifth of the root, unless the tetrahedron is inverted. */
#define POLAR_ITERATIONS 5

/* R of the polar decomposition F = R S. If F is inverted, R is still a rotation, and the least
 * stretch is negative, so that the force turns it back (Irving, Teran and Fedkiw 2004). The trace
 * of S is the largest root of a quartic in the invariants of F, and R is its gradient (Lin, Chitalu
 * and Komura 2022). */
INLINE RowBlock polar_rotation(RowBlock f)
{
    RowBlock cofactors = matrix_cofactors(f);
    Lanes lengths = matrix_dot(f, f);
    Lanes areas = matrix_dot(cofactors, cofactors);
    Lanes volume = lanes3_dot(f.x, cofactors.x);
    Lanes trace = lanes_sqrt(lengths + 2.0f * lanes_sqrt(3.0f * areas));
    /* At a double root, rounding would otherwise throw the trace anywhere. */
    Lanes least_slope = 1e-3f * trace * lengths + TINY;
    UNROLLED
    for (int iteration = 0; iteration < POLAR_ITERATIONS; iteration++) {
        Lanes excess = trace * trace - lengths;
        Lanes value = excess * excess - 8.0f * volume * trace - 4.0f * areas;
        trace -= value / lanes_max(least_slope, 4.0f * trace * excess - 8.0f * volume);
    }
    RowBlock stretches = matrix_product(row_block_transpose(f), f);
    RowBlock cubic =
        matrix_product(f, matrix_add_diagonal(stretches, -0.5f * (trace * trace + lengths)));
    return orthonormalised(matrix_sub(matrix_scale(cofactors, trace), cubic));
}
