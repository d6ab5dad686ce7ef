#include "cloth/contact/search/links.h"

#include <stdlib.h>

/* How far a patch may move before patches are linked again, as a share of its size. */
static const double LOOSE_SHARE = 0.1;

static void link_free(Link *link)
{
    array_free(&link->candidates);
    array_free(&link->touches);
}

void row_free(Row *row)
{
    for (int link = 0; link < row->links.count; link++) {
        link_free(&row->links.items[link]);
    }
    array_free(&row->links);
}

static Bounds swept(const PatchMove *move, Vec3 shift)
{
    Bounds end = {vec3_sub(move->loose[1].low, shift), vec3_sub(move->loose[1].high, shift)};
    return bounds_joined(move->loose[0], end);
}

static const Object *object_of(const Surfaces *surfaces, int patch)
{
    return &surfaces->objects.items[surfaces->patches.items[patch].object];
}

/* The grid travels with the cloth's mean motion, so that falling cloth sweeps few cells. */
static Vec3 mean_shift(const PairSearch *search)
{
    Vec3 total = {0};
    for (int patch = search->surfaces->first_cloth_patch; patch < search->moves.count; patch++) {
        const Bounds *bounds = search->moves.items[patch].bounds;
        total = vec3_add(total, vec3_sub(bounds[1].low, bounds[0].low));
    }
    return vec3_scale(total, 1.0 / int_max(search->rows.count, 1));
}

static Status mark_patches(PairSearch *search)
{
    search->common_shift = mean_shift(search);
    grid_begin_pass(&search->grid);
    for (int entry = 0; entry < search->moving.count; entry++) {
        int patch = search->moving.items[entry];
        PatchMove *move = &search->moves.items[patch];
        if (object_of(search->surfaces, patch)->is_plane) {
            Bounds everywhere = bounds_grown((Bounds){0}, INFINITY);
            move->loose[0] = everywhere;
            move->loose[1] = everywhere;
            continue;
        }
        double margin = LOOSE_SHARE * bounds_size(move->bounds[0]);
        move->loose[0] = bounds_grown(move->bounds[0], margin);
        move->loose[1] = bounds_grown(move->bounds[1], margin);
        TRY(grid_mark(&search->grid, swept(move, search->common_shift), patch));
    }
    return STATUS_OK;
}

static int compare_ints(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static void sort_patches(int *patches, int count)
{
    const int few = 48;
    if (count > few) {
        qsort(patches, (size_t)count, sizeof *patches, compare_ints);
        return;
    }
    for (int next = 1; next < count; next++) {
        int patch = patches[next];
        int place = next;
        for (; place > 0 && patches[place - 1] > patch; place--) {
            patches[place] = patches[place - 1];
        }
        patches[place] = patch;
    }
}

static Status find_neighbours(const PairSearch *search, int patch, IntArray *found)
{
    const Surfaces *surfaces = search->surfaces;
    const PatchMove *move = &search->moves.items[patch];
    double distance = search->widest_reach * surfaces->thickest;
    found->count = 0;
    TRY(grid_find(&surfaces->still_grid, bounds_grown(swept(move, (Vec3){0}), distance), found));
    TRY(grid_find(&search->grid, bounds_grown(swept(move, search->common_shift), distance), found));
    int kept = 0;
    for (int entry = 0; entry < found->count; entry++) {
        int other = found->items[entry];
        if ((other >= patch || other < surfaces->first_cloth_patch) &&
            moving_bounds_separation(move->loose, search->moves.items[other].loose) <= distance) {
            found->items[kept++] = other;
        }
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

/* Builds the new links in `spare`, which then trades places with the row's. */
static Status relink(Row *row, const IntArray *others, Row *spare)
{
    TRY(array_resize(&spare->links, others->count));
    Link *old = row->links.items;
    int next = 0;
    for (int entry = 0; entry < others->count; entry++) {
        int other = others->items[entry];
        while (next < row->links.count && old[next].other < other) {
            link_free(&old[next++]);
        }
        bool known = next < row->links.count && old[next].other == other;
        spare->links.items[entry] = known ? old[next++] : (Link){.other = other, .room = -1};
    }
    while (next < row->links.count) {
        link_free(&old[next++]);
    }
    Row emptied = {.links = {old, 0, row->links.capacity}};
    row->links = spare->links;
    *spare = emptied;
    return STATUS_OK;
}

static void link_rows(void *context, int first, int end)
{
    const PairSearch *search = context;
    IntArray found = {0};
    Row spare = {0};
    for (int index = first; index < end; index++) {
        Row *row = &search->rows.items[index];
        row->status = find_neighbours(search, search->surfaces->first_cloth_patch + index, &found);
        if (row->status == STATUS_OK) {
            row->status = relink(row, &found, &spare);
        }
    }
    array_free(&found);
    row_free(&spare);
}

Status links_renew(PairSearch *search)
{
    TRY(mark_patches(search));
    pool_run(search->pool, search->rows.count, 4 * ROWS_PER_CHUNK, link_rows, search);
    for (int row = 0; row < search->rows.count; row++) {
        TRY(search->rows.items[row].status);
    }
    return STATUS_OK;
}
