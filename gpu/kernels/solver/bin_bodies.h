/* The matrix as it acts on bins that move rigidly: a bin's 6x6 block with itself, and those with
 * other bins. */
#pragma once

#include "gpu/kernels/solver/halo.h"
#include "gpu/kernels/solver/sixes.h"

/* The forces on rows when their own bin alone moves rigidly. */
typedef struct RigidResponse {
    RowBlock to_translation;
    RowBlock to_rotation;
} RigidResponse;

/* How a slot's columns move against their rows when the rows' bin alone moves rigidly, as a lever.
 * In difference form: between free rows of one bin a translation adds exactly nothing, which
 * leaves the mass that floats would otherwise lose under the stiffness. */
INLINE Quads relative_levers(GLOBAL const float *levers, GLOBAL const int *columns, int bin,
                             Quads own)
{
    LaneMask in_bin = ints_equal(ints_load(columns, 0) & -BIN_ROWS, ints_splat(bin * BIN_ROWS));
    Quads other = quads_in_bin(levers, columns, own);
    return quads(lanes3_sub(lanes3_select(in_bin, other.v, lanes3_zero()), own.v),
                 lanes_select(in_bin, other.w, lanes_splat(0.0f)) - 1.0f);
}

INLINE void add_response(RigidResponse *response, RowBlock block, Quads lever)
{
    response->to_translation = row_block_add_scaled(response->to_translation, block, lever.w);
    response->to_rotation = row_block_add(response->to_rotation, row_block_at_arm(block, lever.v));
}

INLINE void add_dyad_response(RigidResponse *response, Lanes3 left, Lanes3 right, Quads lever)
{
    response->to_translation =
        row_block_add_outer(response->to_translation, left, lanes3_scale(right, lever.w));
    response->to_rotation =
        row_block_add_outer(response->to_rotation, left, lanes3_cross(lever.v, right));
}

INLINE void add_body_row(Quad *row, Lanes3 left, Lanes3 right, Lanes weight)
{
    Lanes zero = lanes_splat(0.0f);
    row[0] += quads_sum(quads(lanes3_scale(left, weight), right.x * weight));
    row[1] += quads_sum(quads(lanes3(right.y * weight, right.z * weight, zero), zero));
}

/* `sums` is a body's 6x6 block, as two quads a row. */
INLINE void add_to_body_block(Quad *sums, RigidResponse force, Quads lever)
{
    RowBlock left = row_block_torque(force.to_translation, lever.v);
    RowBlock right = row_block_torque(force.to_rotation, lever.v);
    add_body_row(sums, force.to_translation.x, force.to_rotation.x, lever.w);
    add_body_row(sums + 2, force.to_translation.y, force.to_rotation.y, lever.w);
    add_body_row(sums + 4, force.to_translation.z, force.to_rotation.z, lever.w);
    add_body_row(sums + 6, left.x, right.x, lever.w);
    add_body_row(sums + 8, left.y, right.y, lever.w);
    add_body_row(sums + 10, left.z, right.z, lever.w);
}

INLINE void add_block_entry(BodyBlock *sum, GLOBAL const float *block, Quad left, Quad right)
{
    Six rows[3];
    UNROLLED
    for (int row = 0; row < 3; row++) {
        int first = 3 * row * BIN_ROWS;
        rows[row] = force_at_lever(right, block[first], block[first + BIN_ROWS],
                                   block[first + 2 * BIN_ROWS]);
    }
    add_rows_at_lever(sum, left, rows[0], rows[1], rows[2]);
}

INLINE void add_dyad_entry(BodyBlock *sum, GLOBAL const float *dyad, Quad left, Quad right)
{
    int x = float_bits(dyad[0]);
    int y = float_bits(dyad[BIN_ROWS]);
    int z = float_bits(dyad[2 * BIN_ROWS]);
    Six row = force_at_lever(right, (short)x, (short)y, (short)z) * dyad[3 * BIN_ROWS];
    add_rows_at_lever(sum, left, row * (float)(x >> 16), row * (float)(y >> 16),
                      row * (float)(z >> 16));
}

/* An entry is a slot's number times BIN_ROWS, plus a lane. They rise. */
INLINE BodyBlock sum_entries(GLOBAL const int *entries, int index, int end,
                             GLOBAL const int *columns, GLOBAL const float *values,
                             GLOBAL const float *levers, GLOBAL const int *bin, int first_row)
{
    BodyBlock sum = body_block_zero();
    int first_block = bin[BIN_FIRST_SLOT] * BIN_ROWS;
    int first_dyad = bin[BIN_FIRST_DYAD] * BIN_ROWS;
    for (; index < end && entries[index] < first_dyad; index++) {
        int entry = entries[index];
        add_block_entry(&sum, values + INTERLEAVED(entry - first_block, BLOCK_VALUES),
                        quad_load(levers, first_row + (entry & (BIN_ROWS - 1))),
                        quad_load(levers, columns[entry]));
    }
    values += (first_dyad - first_block) * BLOCK_VALUES;
    for (; index < end; index++) {
        int entry = entries[index];
        add_dyad_entry(&sum, values + INTERLEAVED(entry - first_dyad, DYAD_VALUES),
                       quad_load(levers, first_row + (entry & (BIN_ROWS - 1))),
                       quad_load(levers, columns[entry]));
    }
    return sum;
}
