#include "contact/search/patch_grid.h"

enum {
    MOST_REFITS = 24 /* about two frames of fast cloth */
};

void patch_grid_free(PatchGrid *grid)
{
    morton_tree_free(&grid->host);
    box_grid_free(&grid->kernels);
    array_free(&grid->patches, &grid->boxes, &grid->queries);
    overlaps_free(&grid->overlaps);
}

Status patch_grid_mark(PatchGrid *grid)
{
    if (grid->kernels.device) {
        return box_grid_mark(&grid->kernels, &grid->boxes);
    }
    morton_tree_clear(&grid->host);
    for (int box = 0; box < grid->boxes.count; box++) {
        TRY(morton_tree_add(&grid->host, grid->boxes.items[box], grid->patches.items[box]));
    }
    bool refits = grid->refits_left-- > 0 && grid->host.order.count == grid->boxes.count;
    grid->refits_left = refits ? grid->refits_left : MOST_REFITS;
    return (refits ? morton_tree_refit : morton_tree_pack)(&grid->host);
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
        return morton_tree_find(&grid->host, grid->queries.items[row], found);
    }
    const int *starts = grid->overlaps.starts.items;
    for (int entry = starts[row]; entry < starts[row + 1]; entry++) {
        TRY(array_push(found, grid->patches.items[grid->overlaps.boxes.items[entry]]));
    }
    return STATUS_OK;
}
