/* Reads and writes the tables of layout.h. Every kind's kernels use this. */
#pragma once

#include "gpu/kernels/nodes/layout.h"
#include "gpu/kernels/solver/blocks.h"

/* Where a work item's first field is in a table. */
#define TILE_OF(table, field_count) ((table) + TILE_INDEX(item * LANE_COUNT, 0, field_count))

/* Keeps a quotient finite for the faces that pad a tile, which have no size. */
#define TINY 1e-36f

INLINE Lanes tile_load(GLOBAL const float *tile, int field)
{
    return lanes_load(tile, field * BIN_ROWS);
}

INLINE void tile_store(GLOBAL float *tile, int field, Lanes value)
{
    lanes_store(tile, field * BIN_ROWS, value);
}

INLINE Lanes3 tile_load3(GLOBAL const float *tile, int field)
{
    return lanes3_load(tile, field * BIN_ROWS, BIN_ROWS);
}

INLINE void tile_store3(GLOBAL float *tile, int field, Lanes3 value)
{
    lanes3_store(tile, field * BIN_ROWS, BIN_ROWS, value);
}

/* Asks for the next tile's fields from `first` up to `end`. A kernel reads too many tables, and in
 * too loose an order, for the processor to foresee that. */
#define PREFETCH_FIELDS(table, field_count, first, end)                                            \
    prefetch_fields((GLOBAL const float *)TILE_OF(table, field_count), (field_count) + (first),    \
                    (end) - (first))
/* For that, a table of quads is as one of tiles. */
#define QUAD_FIELDS 4
#define PREFETCH_TILE(table, field_count) PREFETCH_FIELDS(table, field_count, 0, field_count)

INLINE Lanes at_least(Lanes value, float least)
{
    return lanes_max(lanes_splat(least), value);
}
