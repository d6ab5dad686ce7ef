/* A sparse Cholesky factor of 6x6 blocks, by one work item. gpu/solver/elimination.h describes its
 * pattern. It is kept as U = L^T by rows. For its diagonal block each body has two `inverses`: G,
 * with G^T G the block's inverse, and then G^T. */
#pragma once

#include "gpu/kernels/solver/blocks.h"
#include "gpu/kernels/solver/sixes.h"

/* The share by which diagonal entries are raised: a few roundings, so that pivots stay positive. */
#define BODY_SHIFT 1e-6f

INLINE Six unit_six(int part)
{
    SixParts made = six_parts(SIX_ZERO);
    made.parts[part] = 1.0f;
    return made.whole;
}

/* Inverts `block`, which is what elimination has left of `original`. An unknown whose pivot is
 * lost leaves the coarse space: all six of a fixed bin, or the spin of rows along one line. */
INLINE void invert_body(GLOBAL float *inverses, int body, BodyBlock block,
                        GLOBAL const float *original)
{
    BodyBlock inverse;
    UNROLLED
    for (int row = 0; row < 6; row++) {
        inverse.rows[row] = unit_six(row);
    }
    UNROLLED
    for (int row = 0; row < 6; row++) {
        float shift = original[row * SIX_FLOATS + row] * BODY_SHIFT;
        float pivot = six_parts(block.rows[row]).parts[row] + shift;
        float scale = shift > NEGLIGIBLE && pivot > 0.5f * shift ? 1.0f / float_sqrt(pivot) : 0.0f;
        SixParts upper = six_parts(block.rows[row] * scale);
        inverse.rows[row] *= scale;
        UNROLLED
        for (int later = row + 1; later < 6; later++) {
            block.rows[later] -= upper.whole * upper.parts[later];
            inverse.rows[later] -= inverse.rows[row] * upper.parts[later];
        }
    }
    body_block_store(inverses, 2 * body, inverse);
    body_block_store(inverses, 2 * body + 1, body_block_load_source(inverses, 4 * body + 1));
}

INLINE Six apply_inverse_root(GLOBAL const float *inverses, int body, Six value)
{
    return combine_rows(inverses, 2 * body + 1, value);
}
INLINE Six apply_inverse_root_transposed(GLOBAL const float *inverses, int body, Six value)
{
    return combine_rows(inverses, 2 * body, value);
}

/* Takes U[first]^T U[slot] from the block of the same body in the row being made, for each slot
 * from `first` to `end`. */
INLINE void subtract_earlier_row(GLOBAL float *factor, GLOBAL const int *slot_bodies,
                                 GLOBAL const int *body_slots, int first, int end)
{
    GLOBAL const float *left = factor + first * BODY_BLOCK_FLOATS;
    for (int slot = first; slot < end; slot++) {
        int target = body_slots[slot_bodies[slot]];
        BodyBlock right = body_block_load(factor, slot);
        BodyBlock sum = body_block_load(factor, target);
        UNROLLED
        for (int inner = 0; inner < 6; inner++) {
            UNROLLED
            for (int row = 0; row < 6; row++) {
                sum.rows[row] -= right.rows[inner] * left[inner * SIX_FLOATS + row];
            }
        }
        body_block_store(factor, target, sum);
    }
}

INLINE void scale_row(GLOBAL float *factor, GLOBAL const float *inverse, int first, int end)
{
    for (int slot = first; slot < end; slot++) {
        BodyBlock block = body_block_load(factor, slot);
        BodyBlock scaled = body_block_zero();
        UNROLLED
        for (int row = 0; row < 6; row++) {
            UNROLLED
            for (int inner = 0; inner <= row; inner++) {
                scaled.rows[row] += block.rows[inner] * inverse[row * SIX_FLOATS + inner];
            }
        }
        body_block_store(factor, slot, scaled);
    }
}

typedef struct TopFactor {
    int column_count;
    GLOBAL const int *column_starts;
    GLOBAL const int *slot_bodies;
    GLOBAL const float *blocks;
    GLOBAL const float *inverses;
} TopFactor;

/* Solves by U^T in place, and gives the result's squared length. */
INLINE float solve_forward(TopFactor top, GLOBAL float *motions)
{
    Six squares = SIX_ZERO;
    for (int column = 0; column < top.column_count; column++) {
        int first = top.column_starts[column];
        int end = top.column_starts[column + 1];
        int body = top.slot_bodies[first];
        Six solved = apply_inverse_root(top.inverses, body, SIX_IN(motions, body));
        SIX_AT(motions, body) = solved;
        squares += solved * solved;
        for (int slot = first + 1; slot < end; slot++) {
            SIX_AT(motions, top.slot_bodies[slot]) -= combine_rows(top.blocks, slot, solved);
        }
    }
    return six_sum(squares);
}

INLINE void solve_backward(TopFactor top, GLOBAL float *motions)
{
    for (int column = top.column_count - 1; column >= 0; column--) {
        int first = top.column_starts[column];
        BodyBlock sums = body_block_zero();
        for (int slot = top.column_starts[column + 1] - 1; slot > first; slot--) {
            Six later = SIX_IN(motions, top.slot_bodies[slot]);
            UNROLLED
            for (int row = 0; row < 6; row++) {
                sums.rows[row] += SIX_IN(top.blocks, 6 * slot + row) * later;
            }
        }
        int body = top.slot_bodies[first];
        Six solved = SIX_ZERO;
        UNROLLED
        for (int row = 0; row < 6; row++) {
            float rest = motions[body * SIX_FLOATS + row] - six_sum(sums.rows[row]);
            solved += SIX_IN(top.inverses, 12 * body + row) * rest;
        }
        SIX_AT(motions, body) = solved;
    }
}
