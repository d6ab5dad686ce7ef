#include "gpu/grid/box_grid.h"

#include <limits.h>

#include "base/sort.h"
#include "gpu/launch.h"

enum {
    MOST_LEVELS = 24,
    MOST_BOXES = 1 << 27, /* six floats each can still be indexed by an int */
    SLOTS_PER_BOX = 4,
    FIRST_PAIRS_PER_QUERY = 8,
    /* Sizes are counted by the power of two that they are under: from 2^-32 m, to any float. */
    LEAST_EXPONENT = -32,
    EXPONENTS = FLT_MAX_EXP + 1 - LEAST_EXPONENT,
};

void box_grid_free(BoxGrid *grid)
{
    buffers_free(&grid->boxes, &grid->binned, &grid->slots, &grid->earlier, &grid->queries,
                 &grid->pairs, &grid->pair_count);
}

void overlaps_free(Overlaps *overlaps)
{
    array_free(&overlaps->starts, &overlaps->boxes);
}

static int size_class(const FloatBox *box)
{
    int exponent = 0;
    (void)frexpf(fmaxf(float_box_size(box), FLT_MIN), &exponent);
    return int_max(exponent - LEAST_EXPONENT, 0);
}

/* Counts the boxes of each size class, unless `classes` is NULL. */
static Status write_boxes(BoxGrid *grid, Buffer **buffer, const BoundsArray *boxes, int *classes)
{
    FloatBox *written = NULL;
    TRY(buffer_edit(grid->device, buffer, (size_t)boxes->count * sizeof *written, &written));
    for (int index = 0; index < boxes->count; index++) {
        FloatBox box = float_box_around(boxes->items[index], grid->origin);
        written[index] = box;
        if (classes) {
            classes[size_class(&box)]++;
        }
    }
    return STATUS_OK;
}

/* The finest cells just hold the median box, since each level costs every query a visit. */
static void choose_levels(BoxGrid *grid, const int classes[EXPONENTS])
{
    int finest = 0;
    int smaller_boxes = 0;
    for (int size = 0; size < EXPONENTS; size++) {
        if (classes[size] > 0) {
            bool is_small = 2 * smaller_boxes < grid->box_count;
            finest = is_small ? size : int_max(finest, size + 1 - MOST_LEVELS);
            smaller_boxes += classes[size];
        }
    }
    grid->cells_per_metre = ldexpf(1, -(finest + LEAST_EXPONENT));
    grid->levels = 0;
    for (int size = 0; size < EXPONENTS; size++) {
        grid->levels |= classes[size] > 0 ? 1 << int_max(size - finest, 0) : 0;
    }
}

/* Slots are cleared only when they grow, or serial numbers run out. */
static Status begin_pass(BoxGrid *grid, int count)
{
    int wanted = int_max(grid->slot_count, 1);
    while (wanted < SLOTS_PER_BOX * count) {
        wanted *= 2;
    }
    grid->first_serial += grid->box_count;
    grid->box_count = 0;
    if (wanted > grid->slot_count || grid->first_serial > INT_MAX - count) {
        grid->slot_count = 0;
        TRY(buffer_zero(grid->device, &grid->slots, (size_t)wanted * sizeof(int)));
        grid->slot_count = wanted;
        grid->first_serial = 1;
    }
    TRY(buffer_reserve(grid->device, &grid->binned,
                       (size_t)padded_count(count) * sizeof(FloatBox)));
    return buffer_reserve(grid->device, &grid->earlier, (size_t)count * sizeof(int));
}

Status box_grid_mark(BoxGrid *grid, const BoundsArray *boxes)
{
    TRY(boxes->count > MOST_BOXES ? STATUS_NO_MEMORY : begin_pass(grid, boxes->count));
    if (boxes->count == 0) {
        return STATUS_OK;
    }
    int classes[EXPONENTS] = {0};
    grid->origin = boxes->items[0].low;
    TRY(write_boxes(grid, &grid->boxes, boxes, classes));
    grid->box_count = boxes->count;
    choose_levels(grid, classes);
    LAUNCH(grid->device, grid_mark_boxes, padded_count(grid->box_count),
           .box_count = grid->box_count, .boxes = grid->boxes, .binned = grid->binned,
           .slots = grid->slots, .earlier = grid->earlier, .cells_per_metre = grid->cells_per_metre,
           .levels = grid->levels, .slot_mask = grid->slot_count - 1,
           .first_serial = grid->first_serial);
    return STATUS_OK;
}

static Status try_test(BoxGrid *grid, int query_count, Wanted wanted, int *found, Error *error)
{
    TRY(buffer_reserve(grid->device, &grid->pairs, (size_t)grid->pair_capacity * 2 * sizeof(int)));
    TRY(buffer_zero(grid->device, &grid->pair_count, sizeof *found));
    LAUNCH(grid->device, grid_test_boxes, query_count, .queries = grid->queries,
           .boxes = grid->boxes, .binned = grid->binned, .slots = grid->slots,
           .earlier = grid->earlier, .pairs = grid->pairs, .pair_count = grid->pair_count,
           .pair_capacity = grid->pair_capacity, .box_count = grid->box_count,
           .skips_earlier = wanted == LATER_OVERLAPS, .cells_per_metre = grid->cells_per_metre,
           .levels = grid->levels, .slot_mask = grid->slot_count - 1,
           .first_serial = grid->first_serial);
    TRY(buffer_read(grid->device, grid->pair_count, found, sizeof *found, error));
    return *found < MOST_GRID_PAIRS ? STATUS_OK : STATUS_NO_MEMORY;
}

/* The starts are zero so far. */
static Status group_by_query(const int (*pairs)[2], int count, Overlaps *overlaps)
{
    TRY(array_resize(&overlaps->boxes, count));
    int *cursors = overlaps->starts.items + 1;
    for (int pair = 0; pair < count; pair++) {
        cursors[pairs[pair][0]]++;
    }
    lengths_to_cursors(&overlaps->starts);
    for (int pair = count - 1; pair >= 0; pair--) {
        overlaps->boxes.items[cursors[pairs[pair][0]]++] = pairs[pair][1];
    }
    return STATUS_OK;
}

Status box_grid_test(BoxGrid *grid, const BoundsArray *queries, Wanted wanted, Overlaps *overlaps,
                     Error *error)
{
    overlaps->boxes.count = 0;
    TRY(array_resize_zeroed(&overlaps->starts, queries->count + 1LL));
    if (grid->box_count == 0 || queries->count == 0) {
        return STATUS_OK;
    }
    TRY(queries->count > MOST_BOXES ? STATUS_NO_MEMORY
                                    : write_boxes(grid, &grid->queries, queries, NULL));
    grid->pair_capacity = int_max(grid->pair_capacity, FIRST_PAIRS_PER_QUERY * queries->count);
    int found = 0;
    TRY(try_test(grid, queries->count, wanted, &found, error));
    if (found > grid->pair_capacity) {
        grid->pair_capacity = found + found / 2;
        TRY(try_test(grid, queries->count, wanted, &found, error));
    }
    BufferView pairs = {.buffer = grid->pairs, .bytes = (size_t)found * 2 * sizeof(int)};
    TRY(buffers_view(grid->device, &pairs, 1, error));
    return group_by_query(pairs.data, found, overlaps);
}
