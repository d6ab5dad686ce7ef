#include "contact/search/links.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* How far a patch may move before patches are linked again, as a share of its size. */
static const double LOOSE_SHARE = 0.1;

/* While under this share of the patches have left their boxes, only those near them are linked
 * again. */
static const double FEW_LEFT = 0.1;

enum {
    FEW_PATCHES = 48 /* whole eights */
};

static Bounds swept(const LooseBounds *loose, Vec3 shift)
{
    Bounds end = {vec3_sub(loose->at[1].low, shift), vec3_sub(loose->at[1].high, shift)};
    return bounds_joined(loose->at[0], end);
}

static const ContactObject *object_of(const Surfaces *surfaces, int patch)
{
    return &surfaces->objects.items[surfaces->patches.items[patch].object];
}

/* Boxes travel with the cloth's mean motion, so that falling cloth sweeps little. */
static Vec3 mean_shift(const PairSearch *search)
{
    Vec3 total = {0};
    for (int row = 0; row < search->row_count; row++) {
        const Vec3 *origins = search->moves.items[search->surfaces->first_soft_patch + row].origins;
        total = vec3_add(total, vec3_sub(origins[1], origins[0]));
    }
    return vec3_scale(total, 1.0 / int_max(search->row_count, 1));
}

static Status add_box(PatchGrid *grid, Bounds bounds, int patch)
{
    TRY(array_push(&grid->boxes, bounds));
    return array_push(&grid->patches, patch);
}

Status links_mark_still(PairSearch *search)
{
    for (int patch = 0; patch < search->surfaces->first_soft_patch; patch++) {
        const ContactObject *object = object_of(search->surfaces, patch);
        if (!object->moves && !object->is_plane) {
            TRY(add_box(&search->still_grid, search->loose.items[patch].at[0], patch));
        }
    }
    return patch_grid_mark(&search->still_grid);
}

static double widest_distance(const PairSearch *search, bool to_collider)
{
    const Surfaces *surfaces = search->surfaces;
    return to_collider ? surfaces->thickest : surfaces->thickest_soft;
}

/* Soft patches come first among those that are followed, so a row has the number of its box. */
Status links_mark_moving(PairSearch *search, int left_count)
{
    PatchGrid *grid = &search->moving_grid;
    search->links_all = left_count >= FEW_LEFT * search->followed.count;
    morton_tree_clear(&search->left);
    grid->boxes.count = 0;
    grid->patches.count = 0;
    TRY(array_resize(&grid->queries, search->row_count));
    TRY(array_resize(&search->still_grid.queries, search->row_count));
    Vec3 shift = mean_shift(search);
    double distance = widest_distance(search, search->followed.count > search->row_count);
    for (int entry = 0; entry < search->followed.count; entry++) {
        int patch = search->followed.items[entry];
        const Bounds *bounds = search->moves.items[patch].bounds;
        bool is_plane = entry >= search->row_count && object_of(search->surfaces, patch)->is_plane;
        double margin = is_plane ? INFINITY : LOOSE_SHARE * bounds_size(bounds[0]);
        LooseBounds *loose = &search->loose.items[patch];
        for (int time = 0; time < 2 && (loose->is_left || search->links_all); time++) {
            loose->at[time] = bounds_grown(bounds[time], margin);
        }
        Bounds box = swept(loose, shift);
        if (loose->is_left && !search->links_all && !is_plane) {
            TRY(morton_tree_add(&search->left, box, patch));
        }
        TRY(is_plane ? STATUS_OK : add_box(grid, box, patch));
        if (entry < search->row_count) {
            grid->queries.items[entry] = bounds_grown(box, distance);
            search->still_grid.queries.items[entry] =
                bounds_grown(swept(loose, (Vec3){0}), widest_distance(search, true));
        }
    }
    TRY(morton_tree_pack(&search->left));
    TRY(patch_grid_mark(grid));
    TRY(patch_grid_test(grid, LATER_OVERLAPS));
    return patch_grid_test(&search->still_grid, ALL_OVERLAPS);
}

static int compare_ints(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

/* They are distinct. */
static void sort_patches(int *patches, int count)
{
    if (count > FEW_PATCHES) {
        qsort(patches, (size_t)count, sizeof *patches, compare_ints);
        return;
    }
    /* Each one's place is the number of those below it, which takes no branch to find. */
    int own[FEW_PATCHES];
    for (int entry = 0; entry < count || entry % 8 > 0; entry++) {
        own[entry] = entry < count ? patches[entry] : INT_MAX;
    }
    for (int entry = 0; entry < count; entry++) {
        QuadMask below = {0};
        for (int other = 0; other < count; other += 8) {
            QuadMask some[2];
            memcpy(some, own + other, sizeof some);
            below -= (some[0] < own[entry]) + (some[1] < own[entry]);
        }
        patches[below[0] + below[1] + below[2] + below[3]] = own[entry];
    }
}

/* What the grids give is filtered in doubles and sorted, so it is the same on any device. */
static Status find_neighbours(const PairSearch *search, int row, IntArray *found)
{
    const Surfaces *surfaces = search->surfaces;
    int patch = surfaces->first_soft_patch + row;
    const LooseBounds *loose = &search->loose.items[patch];
    const ContactObject *own = object_of(surfaces, patch);
    found->count = 0;
    TRY(patch_grid_find(&search->still_grid, row, found));
    TRY(patch_grid_find(&search->moving_grid, row, found));
    int listed = 0;
    for (int entry = 0; entry < found->count; entry++) { /* twice, so that neither has a branch */
        int other = found->items[entry];
        found->items[listed] = other;
        listed += (other >= patch) | (other < surfaces->first_soft_patch);
    }
    const double distances[2] = {widest_distance(search, false), widest_distance(search, true)};
    int kept = 0;
    for (int entry = 0; entry < listed; entry++) {
        int other = found->items[entry];
        bool is_same_body = own->is_rigid && own == object_of(surfaces, other);
        found->items[kept] = other;
        kept +=
            !is_same_body & (moving_bounds_separation(loose->at, search->loose.items[other].at) <=
                             distances[other < surfaces->first_soft_patch]);
    }
    found->count = kept;
    for (int object = surfaces->soft_count; object < surfaces->objects.count; object++) {
        if (surfaces->objects.items[object].is_plane) {
            TRY(array_push(found, surfaces->objects.items[object].first_patch));
        }
    }
    sort_patches(found->items, found->count);
    return STATUS_OK;
}

static Link new_link(const PairSearch *search, int patch, int other)
{
    const Surfaces *surfaces = search->surfaces;
    const Patch *patches = surfaces->patches.items;
    bool is_plane = other < surfaces->first_soft_patch && object_of(surfaces, other)->is_plane;
    bool is_joined = patches[patch].object == patches[other].object &&
                     bounds_separation(search->moves.items[patch].bounds[0],
                                       search->moves.items[other].bounds[0]) <= 0 &&
                     patches_share_point(&patches[patch], &patches[other]);
    return (Link){.other = other,
                  .is_to_plane = is_plane,
                  .is_joined = is_joined,
                  .room = is_plane ? INFINITY : 0};
}

/* Gives the row the batch's found patches as links, and closes up the candidates that are left. */
static Status relink(const PairSearch *search, int patch, Row *row, Batch *batch)
{
    TRY(array_resize(&batch->links, batch->found.count));
    const Link *old = row->links.items;
    Candidate *candidates = row->candidates.items;
    int next = 0;
    int passed = 0;
    int kept = 0;
    for (int entry = 0; entry < batch->found.count; entry++) {
        int other = batch->found.items[entry];
        while (next < row->links.count && old[next].other < other) {
            passed += old[next++].candidate_count;
        }
        bool known = next < row->links.count && old[next].other == other;
        batch->links.items[entry] = known ? old[next++] : new_link(search, patch, other);
        int count = batch->links.items[entry].candidate_count;
        if (kept != passed) {
            memmove(candidates + kept, candidates + passed, (size_t)count * sizeof *candidates);
        }
        passed += count;
        kept += count;
    }
    row->candidates.count = kept;
    return array_copy(&row->links, &batch->links);
}

Status links_renew(PairSearch *search, int first, int end)
{
    Batch *batch = batch_of_row(search, first);
    for (int index = first; index < end; index++) {
        Row *row = &search->rows.items[index];
        if (!search->links_all) { /* a patch that has left its boxes finds itself */
            batch->found.count = 0;
            TRY(morton_tree_find(&search->left, search->moving_grid.queries.items[index],
                                 &batch->found));
            if (batch->found.count == 0) {
                continue;
            }
        }
        row->links.count = search->remembers ? row->links.count : 0;
        TRY(find_neighbours(search, index, &batch->found));
        TRY(relink(search, search->surfaces->first_soft_patch + index, row, batch));
    }
    return STATUS_OK;
}
