/* The broad phase: patches' boxes, which every row of the search asks once. On the host each row
 * looks in a tree; on a device, kernels mark all the boxes in a grid and then answer all the rows.
 */
#pragma once

#include "gpu/grid/box_grid.h"
#include "spatial/morton_tree.h"

/* A zeroed PatchGrid is empty, and on the host. */
typedef struct PatchGrid {
    MortonTree host;
    int refits_left;  /* before that is sorted again; 0 for new patches */
    BoxGrid kernels;  /* used instead if it has a device */
    IntArray patches; /* by box */
    BoundsArray boxes;
    BoundsArray queries; /* by row */
    Overlaps overlaps;
} PatchGrid;

void patch_grid_free(PatchGrid *grid);

/* The mark pass, once `patches` and `boxes` are filled. */
Status patch_grid_mark(PatchGrid *grid);

/* The test pass, once `queries` are. A device's failure is kept there, for device_check. */
Status patch_grid_test(PatchGrid *grid, Wanted wanted);

/* Then appends the patches that a row wanted, and perhaps others, once each and in no fixed order.
 * Threads may do this at once. */
Status patch_grid_find(const PatchGrid *grid, int row, IntArray *found);
