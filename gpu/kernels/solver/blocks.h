/* 3x3 blocks, one in each lane. In memory their values are BIN_ROWS floats apart. */
#pragma once

#include "gpu/kernels/lanes/lanes.h"
#include "gpu/kernels/solver/layout.h"

/* How far ahead a loop over the matrix asks for its values, to hide the wait for main memory. */
#define FIELDS_AHEAD 72

typedef struct RowBlock {
    Lanes3 x, y, z; /* its rows */
} RowBlock;

/* Also a lower triangle, where xy is in row y. */
typedef struct RowSymmetric {
    Lanes3 diagonal;
    Lanes xy, xz, yz;
} RowSymmetric;

INLINE RowBlock row_block(Lanes3 x, Lanes3 y, Lanes3 z)
{
    RowBlock made = {x, y, z};
    return made;
}
INLINE RowBlock row_block_zero(void)
{
    return row_block(lanes3_zero(), lanes3_zero(), lanes3_zero());
}
INLINE RowBlock row_block_load(GLOBAL const float *base, int first)
{
    return row_block(lanes3_load(base, first, BIN_ROWS),
                     lanes3_load(base, first + 3 * BIN_ROWS, BIN_ROWS),
                     lanes3_load(base, first + 6 * BIN_ROWS, BIN_ROWS));
}
INLINE void row_block_store(GLOBAL float *base, int first, RowBlock a)
{
    lanes3_store(base, first, BIN_ROWS, a.x);
    lanes3_store(base, first + 3 * BIN_ROWS, BIN_ROWS, a.y);
    lanes3_store(base, first + 6 * BIN_ROWS, BIN_ROWS, a.z);
}

/* In a system's `blocks` each block is whole. Lane n has the coupling `first` + n, or the one that
 * begins at places[n]. The last quad overlaps, so as not to reach into the next block. */
INLINE void coupling_store(GLOBAL float *blocks, int first, RowBlock a)
{
    int place = first * BLOCK_VALUES;
    store_quads_at(blocks, place, BLOCK_VALUES, quads(a.x, a.y.x));
    store_quads_at(blocks, place + 4, BLOCK_VALUES, quads(lanes3(a.y.y, a.y.z, a.z.x), a.z.y));
    store_quads_at(blocks, place + 5, BLOCK_VALUES, quads(lanes3(a.y.z, a.z.x, a.z.y), a.z.z));
}
INLINE RowBlock coupling_gather(GLOBAL const float *blocks, GLOBAL const int *places)
{
    Quads first = gather_quads_at(blocks, places);
    Quads second = gather_quads_at(blocks + 4, places);
    return row_block(first.v, lanes3(first.w, second.v.x, second.v.y),
                     lanes3(second.v.z, second.w, gather_quads_at(blocks + 5, places).w));
}

INLINE RowBlock row_block_add(RowBlock a, RowBlock b)
{
    return row_block(lanes3_add(a.x, b.x), lanes3_add(a.y, b.y), lanes3_add(a.z, b.z));
}
INLINE RowBlock row_block_add_scaled(RowBlock a, RowBlock b, Lanes factor)
{
    return row_block(lanes3_add_scaled(a.x, b.x, factor), lanes3_add_scaled(a.y, b.y, factor),
                     lanes3_add_scaled(a.z, b.z, factor));
}
INLINE RowBlock row_block_select(LaneMask mask, RowBlock yes, RowBlock no)
{
    return row_block(lanes3_select(mask, yes.x, no.x), lanes3_select(mask, yes.y, no.y),
                     lanes3_select(mask, yes.z, no.z));
}
INLINE RowBlock row_block_transpose(RowBlock a)
{
    return row_block(lanes3(a.x.x, a.y.x, a.z.x), lanes3(a.x.y, a.y.y, a.z.y),
                     lanes3(a.x.z, a.y.z, a.z.z));
}
INLINE Lanes3 row_block_apply(RowBlock a, Lanes3 v)
{
    return lanes3(lanes3_dot(a.x, v), lanes3_dot(a.y, v), lanes3_dot(a.z, v));
}

/* a^T v: the rows, weighted. */
INLINE Lanes3 row_block_mix(RowBlock a, Lanes3 v)
{
    return lanes3_add_scaled(lanes3_add_scaled(lanes3_scale(a.x, v.x), a.y, v.y), a.z, v.z);
}
INLINE RowBlock row_block_diagonal(Lanes value)
{
    Lanes zero = lanes_splat(0.0f);
    return row_block(lanes3(value, zero, zero), lanes3(zero, value, zero),
                     lanes3(zero, zero, value));
}
/* a + left right^T */
INLINE RowBlock row_block_add_outer(RowBlock a, Lanes3 left, Lanes3 right)
{
    return row_block(lanes3_add_scaled(a.x, right, left.x), lanes3_add_scaled(a.y, right, left.y),
                     lanes3_add_scaled(a.z, right, left.z));
}

/* The block that takes a rotation w to a (w x arm). */
INLINE RowBlock row_block_at_arm(RowBlock a, Lanes3 arm)
{
    return row_block(lanes3_cross(arm, a.x), lanes3_cross(arm, a.y), lanes3_cross(arm, a.z));
}

/* The block that takes v to arm x (a v). */
INLINE RowBlock row_block_torque(RowBlock a, Lanes3 arm)
{
    return row_block_transpose(row_block_at_arm(row_block_transpose(a), arm));
}

INLINE RowSymmetric row_symmetric(Lanes3 diagonal, Lanes3 others)
{
    RowSymmetric made = {diagonal, others.x, others.y, others.z};
    return made;
}
INLINE RowSymmetric row_symmetric_load(GLOBAL const float *base, int first)
{
    return row_symmetric(lanes3_load(base, first, BIN_ROWS),
                         lanes3_load(base, first + 3 * BIN_ROWS, BIN_ROWS));
}
INLINE void row_symmetric_store(GLOBAL float *base, int first, RowSymmetric a)
{
    lanes3_store(base, first, BIN_ROWS, a.diagonal);
    lanes3_store(base, first + 3 * BIN_ROWS, BIN_ROWS, lanes3(a.xy, a.xz, a.yz));
}
INLINE RowBlock row_symmetric_whole(RowSymmetric a)
{
    return row_block(lanes3(a.diagonal.x, a.xy, a.xz), lanes3(a.xy, a.diagonal.y, a.yz),
                     lanes3(a.xz, a.yz, a.diagonal.z));
}
INLINE RowSymmetric row_block_lower(RowBlock a)
{
    return row_symmetric(lanes3(a.x.x, a.y.y, a.z.z), lanes3(a.y.x, a.z.x, a.z.y));
}

/* A pivot below this share of its diagonal entry is rounding, and is raised to it. */
#define SMALLEST_ROW_PIVOT 1e-6f
/* Below this, in any unit, an entry is nothing. Its reciprocal is still a float. */
#define NEGLIGIBLE 1e-30f

INLINE Lanes inverse_root_of_pivot(Lanes pivot, Lanes entry)
{
    return 1.0f / lanes_sqrt(lanes_max(lanes_abs(entry) * SMALLEST_ROW_PIVOT + NEGLIGIBLE, pivot));
}

/* G with G^T G = a^-1, a lower triangle. Cloth is 1e5 times stiffer in its plane than across it, so
 * a plain inverse in floats would not stay positive definite. */
INLINE RowSymmetric inverse_cholesky(RowSymmetric a)
{
    Lanes x = inverse_root_of_pivot(a.diagonal.x, a.diagonal.x);
    Lanes yx = a.xy * x;
    Lanes zx = a.xz * x;
    Lanes y = inverse_root_of_pivot(a.diagonal.y - yx * yx, a.diagonal.y);
    Lanes zy = (a.yz - zx * yx) * y;
    Lanes z = inverse_root_of_pivot(a.diagonal.z - zx * zx - zy * zy, a.diagonal.z);
    Lanes inverse_yx = -yx * x * y;
    return row_symmetric(lanes3(x, y, z),
                         lanes3(inverse_yx, -(zx * x + zy * inverse_yx) * z, -zy * y * z));
}

INLINE Lanes3 lower_apply(RowSymmetric g, Lanes3 v)
{
    return lanes3(g.diagonal.x * v.x, g.xy * v.x + g.diagonal.y * v.y,
                  g.xz * v.x + g.yz * v.y + g.diagonal.z * v.z);
}
INLINE Lanes3 lower_apply_transposed(RowSymmetric g, Lanes3 v)
{
    return lanes3(g.diagonal.x * v.x + g.xy * v.y + g.xz * v.z, g.diagonal.y * v.y + g.yz * v.z,
                  g.diagonal.z * v.z);
}
