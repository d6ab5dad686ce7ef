#include "contact/search/patch_grid.h"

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
        TRY(grid_mark(&grid->host, grid->boxes.items[box], box));
    }
    return STATUS_OK;
}

Status patch_grid_test(PatchGrid *grid, Wanted wanted)
{
    grid->wanted = wanted;
    return grid->kernels.device
               ? box_grid_test(&grid->kernels, &grid->queries, wanted, &grid->overlaps, NULL)
               : STATUS_OK;
}

static Status find_boxes(const PatchGrid *grid, int row, IntArray *found)
{
    if (!grid->kernels.device) {
        int least = grid->wanted == LATER_OVERLAPS ? row : 0;
        return grid_find_from(&grid->host, grid->queries.items[row], least, found);
    }
    const int *starts = grid->overlaps.starts.items;
    int count = starts[row + 1] - starts[row];
    return count > 0 ? array_append(found, grid->overlaps.boxes.items + starts[row], count)
                     : STATUS_OK;
}

Status patch_grid_find(const PatchGrid *grid, int row, IntArray *found)
{
    int first = found->count;
    TRY(find_boxes(grid, row, found));
    for (int entry = first; entry < found->count; entry++) {
        found->items[entry] = grid->patches.items[found->items[entry]];
    }
    return STATUS_OK;
}
