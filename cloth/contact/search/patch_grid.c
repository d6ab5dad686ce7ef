#include "cloth/contact/search/patch_grid.h"

void patch_grid_free(PatchGrid *grid)
{
    grid_free(&grid->host);
    box_grid_free(&grid->kernels);
    array_free(&grid->patches);
    array_free(&grid->boxes);
    array_free(&grid->queries);
    overlaps_free(&grid->overlaps);
}

Status patch_grid_mark(PatchGrid *grid)
{
    if (grid->kernels.device) {
        return box_grid_mark(&grid->kernels, &grid->boxes);
    }
    grid_begin_pass(&grid->host);
    for (int box = 0; box < grid->boxes.count; box++) {
        TRY(grid_mark(&grid->host, grid->boxes.items[box], grid->patches.items[box]));
    }
    return STATUS_OK;
}

Status patch_grid_test(PatchGrid *grid, Wanted wanted)
{
    return grid->kernels.device
               ? box_grid_test(&grid->kernels, &grid->queries, wanted, &grid->overlaps, NULL)
               : STATUS_OK;
}

Status patch_grid_find(const PatchGrid *grid, int row, IntArray *found)
{
    if (!grid->kernels.device) {
        return grid_find(&grid->host, grid->queries.items[row], found);
    }
    const Overlaps *overlaps = &grid->overlaps;
    for (int entry = overlaps->starts.items[row]; entry < overlaps->starts.items[row + 1];
         entry++) {
        TRY(array_push(found, grid->patches.items[overlaps->boxes.items[entry]]));
    }
    return STATUS_OK;
}
