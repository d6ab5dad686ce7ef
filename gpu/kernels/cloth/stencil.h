/* What the cloth kernels share: a face with the far corners of its neighbours. */
#pragma once

#include "gpu/kernels/cloth/layout.h"
#include "gpu/kernels/nodes/tiles.h"

/* A vector for each corner, then for each wing. */
typedef struct Stencil {
    Lanes3 at[STENCIL_NODES];
} Stencil;

INLINE Stencil stencil_zero(void)
{
    Stencil stencil;
    UNROLLED
    for (int node = 0; node < STENCIL_NODES; node++) {
        stencil.at[node] = lanes3_zero();
    }
    return stencil;
}

/* Adds `factor` times each node's quad less the first corner's. */
INLINE void stencil_add(Stencil *stencil, GLOBAL const int *rows, GLOBAL const float *quads,
                        float factor)
{
    Lanes3 origin = gather_quads(quads, rows).v;
    UNROLLED
    for (int node = 1; node < STENCIL_NODES; node++) {
        Lanes3 offset = lanes3_sub(gather_quads(quads, rows + node * BIN_ROWS).v, origin);
        stencil->at[node] = lanes3_add_scaled(stencil->at[node], offset, lanes_splat(factor));
    }
}

/* The stencil's points, from its first corner, after the step's displacement so far. */
INLINE Stencil stencil_now(GLOBAL const int *rows, GLOBAL const float *start,
                           GLOBAL const float *shifts)
{
    Stencil stencil;
    stencil.at[0] = lanes3_zero();
    UNROLLED
    for (int node = 1; node < STENCIL_NODES; node++) {
        stencil.at[node] = tile_load3(start, START_OFFSETS + 3 * (node - 1));
    }
    stencil_add(&stencil, rows, shifts, 1.0f);
    return stencil;
}

/* From a table of sides: each side's other half. */
INLINE Lanes3 sides_across(GLOBAL const int *stencil, GLOBAL const float *sides)
{
    GLOBAL const int *across = stencil + STENCIL_ACROSS * BIN_ROWS;
    return lanes3(lanes_gather(sides, ints_load(across, 0)),
                  lanes_gather(sides, ints_load(across, BIN_ROWS)),
                  lanes_gather(sides, ints_load(across, 2 * BIN_ROWS)));
}
