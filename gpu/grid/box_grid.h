/* A collision grid on a device: which of many boxes overlap each of many others.
 *
 * Kernels see boxes in floats, from the first box's corner and rounded outwards. So no overlap is
 * missed, and a few boxes that miss by a float's rounding are found too. */
#pragma once

#include "gpu/buffer.h"
#include "spatial/float_box.h"

/* Zero it, then set the device, which must outlive it. */
typedef struct BoxGrid {
    Device *device;
    Vec3 origin;
    int box_count;
    float cells_per_metre; /* at the finest level */
    int levels;
    int slot_count;
    int first_serial;
    int pair_capacity;
    Buffer *boxes;
    Buffer *binned;
    Buffer *slots;
    Buffer *earlier;
    Buffer *queries;
    Buffer *pairs;
    Buffer *pair_count;
} BoxGrid;

/* Query q overlaps boxes[starts[q]] up to boxes[starts[q + 1]], each once, in no fixed order. */
typedef struct Overlaps {
    IntArray starts;
    IntArray boxes;
} Overlaps;

typedef enum Wanted {
    ALL_OVERLAPS,
    LATER_OVERLAPS, /* query n stands for box n, and wants none before that */
} Wanted;

void box_grid_free(BoxGrid *grid);
void overlaps_free(Overlaps *overlaps);

/* Replaces the grid's boxes. All boxes, here and below, must be finite as floats. */
Status box_grid_mark(BoxGrid *grid, const BoundsArray *boxes);

/* `error` is as for buffer_read. */
Status box_grid_test(BoxGrid *grid, const BoundsArray *queries, Wanted wanted, Overlaps *overlaps,
                     Error *error);
