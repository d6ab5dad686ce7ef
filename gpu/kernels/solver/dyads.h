/* Blocks of rank one, scale left right^T, in four floats for nine. The first three each hold a
 * coordinate of `left` in their high 16 bits and of `right` in their low ones, as signed integers.
 * The scale is the fourth. */
#pragma once

#include "gpu/kernels/solver/blocks.h"

#define LARGEST_DYAD_PART 32767.0f

/* Added to a float, this rounds it to an integer, and leaves that in the low bits. */
#define ROUNDER 12582912.0f

/* A vector as a dyad keeps it: `unit` times `whole`, whose parts are integers. */
typedef struct DyadFactor {
    Lanes3 whole;
    Lanes unit;
} DyadFactor;

INLINE Lanes rounded(Lanes value)
{
    return (value + ROUNDER) - ROUNDER;
}

/* It is off by 2^-16 of the largest part at most. */
INLINE DyadFactor dyad_factor(Lanes3 v)
{
    Lanes most = lanes_max(lanes_max(lanes_abs(v.x), lanes_abs(v.y)), lanes_abs(v.z));
    Lanes unit = lanes_max(lanes_splat(NEGLIGIBLE), most) * (1.0f / LARGEST_DYAD_PART);
    Lanes3 fine = lanes3_scale(v, 1.0f / unit);
    DyadFactor made = {lanes3(rounded(fine.x), rounded(fine.y), rounded(fine.z)), unit};
    return made;
}

INLINE Lanes joined_parts(Lanes left, Lanes right)
{
    return lanes_of_bits(ints_raised(lanes_bits(left + ROUNDER)) |
                         (lanes_bits(right + ROUNDER) & 0xFFFF));
}

INLINE Quads dyad_of(Lanes scale, DyadFactor left, DyadFactor right)
{
    return quads(lanes3(joined_parts(left.whole.x, right.whole.x),
                        joined_parts(left.whole.y, right.whole.y),
                        joined_parts(left.whole.z, right.whole.z)),
                 scale * left.unit * right.unit);
}

/* Each half is chosen by itself: a swap compiles to a rotation, which Oclgrind cannot run. */
INLINE Lanes parts_swapped_where(LaneMask mask, Lanes parts)
{
    LaneInts bits = lanes_bits(parts);
    Lanes high = lanes_select(mask, lanes_of_bits(ints_raised(bits)), parts);
    Lanes low = lanes_select(mask, lanes_of_bits(bits >> 16), parts);
    return lanes_of_bits((lanes_bits(high) & ~0xFFFF) | (lanes_bits(low) & 0xFFFF));
}

INLINE Quads dyad_transposed_where(LaneMask mask, Quads dyad)
{
    return quads(lanes3(parts_swapped_where(mask, dyad.v.x), parts_swapped_where(mask, dyad.v.y),
                        parts_swapped_where(mask, dyad.v.z)),
                 dyad.w);
}

INLINE Lanes3 dyad_left(Quads dyad)
{
    return lanes3(lanes_of_ints(lanes_bits(dyad.v.x) >> 16),
                  lanes_of_ints(lanes_bits(dyad.v.y) >> 16),
                  lanes_of_ints(lanes_bits(dyad.v.z) >> 16));
}

INLINE Lanes3 dyad_right(Quads dyad)
{
    return lanes3(lanes_of_ints(ints_raised(lanes_bits(dyad.v.x)) >> 16),
                  lanes_of_ints(ints_raised(lanes_bits(dyad.v.y)) >> 16),
                  lanes_of_ints(ints_raised(lanes_bits(dyad.v.z)) >> 16));
}

INLINE Quads dyad_load(GLOBAL const float *base)
{
    return quads(lanes3_load(base, 0, BIN_ROWS), lanes_load(base, 3 * BIN_ROWS));
}

INLINE void dyad_store(GLOBAL float *base, Quads dyad)
{
    lanes3_store(base, 0, BIN_ROWS, dyad.v);
    lanes_store(base, 3 * BIN_ROWS, dyad.w);
}
