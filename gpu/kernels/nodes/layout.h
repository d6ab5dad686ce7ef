/* How the tables of a step's kernels are laid out. The host and the kernels both read this.
 *
 * A table has several fields for each element or row, in tiles: 16 values of the first field, 16 of
 * the second, and so on. */
#pragma once

#include "gpu/kernels/lanes/shape.h"

#define TILE_INDEX(element, field, field_count)                                                    \
    (((element) / BIN_ROWS * (field_count) + (field)) * BIN_ROWS + (element) % BIN_ROWS)

/* A row's terms of the step's energy, in its displacement u. */
enum {
    ROW_TARGET = 0,  /* 3: where inertia and gravity alone would take it */
    ROW_INERTIA = 3, /* N/m: the pull towards that; 0 for a fixed row */
    ROW_NORMAL = 4,  /* 3 */
    ROW_AIR = 7,     /* m: normal . u when it moves with the air */
    ROW_DRAG = 8,    /* N/m^2: the air's force over the square of the difference */
    ROW_SLOW = 9,    /* m: the difference below which that force is linear */
    ROW_PLACE = 10,  /* 3: its start, from the first node */
    ROW_FIELDS = 13
};
