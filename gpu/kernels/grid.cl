/* A hierarchical spatial hash (Eitz and Gu 2007). A box is in one cell only: that of its low
 * corner, at the finest level whose cells are larger than it. So a query also looks one cell back.
 * Sides are powers of two, which makes every product here exact. */
#include "gpu/kernels/lanes/atomics.h"
#include "gpu/kernels/lanes/lanes.h"
#include "gpu/kernels/solver/layout.h"

/* What lies beyond this many cells shares those at the edge. */
#define GRID_EDGE 0x1p29f
/* Pairs that a work item gathers for each atomic addition. */
#define GATHERED_PAIRS 32
/* As many boxes are tested in turn in the time that it takes to visit a cell. */
#define BOXES_PER_CELL_VISIT (6.0f * LANE_COUNT)

typedef struct Cell {
    int x, y, z;
    int level;
} Cell;

typedef struct Gathered {
    int query;
    int count;
    int boxes[GATHERED_PAIRS];
} Gathered;

typedef struct PairList {
    GLOBAL int *pairs;
    GLOBAL int *count;
    int capacity;
} PairList;

INLINE int cell_along(float value, float scale)
{
    float scaled = value * scale;
    scaled = scaled < -GRID_EDGE ? -GRID_EDGE : scaled > GRID_EDGE ? GRID_EDGE : scaled;
    int whole = (int)scaled;
    return whole - (scaled < (float)whole);
}

INLINE Cell cell_at(GLOBAL const float *point, float scale, int level)
{
    Cell cell = {cell_along(point[0], scale), cell_along(point[1], scale),
                 cell_along(point[2], scale), level};
    return cell;
}

INLINE Cell cell_of_box(GLOBAL const float *box, float scale, int levels)
{
    float size = 0.0f;
    for (int axis = 0; axis < 3; axis++) {
        float side = box[3 + axis] - box[axis];
        size = side > size ? side : size;
    }
    int level = 0;
    for (; levels > 1 && (!(levels & 1) || size * scale >= 1.0f); levels >>= 1) {
        scale *= 0.5f;
        level++;
    }
    return cell_at(box, scale, level);
}

/* Cells in a row along x have slots side by side. */
INLINE int slot_of(Cell cell, int slot_mask)
{
    unsigned row = (unsigned)cell.y * 0x9e3779b1u + (unsigned)cell.z * 0x85ebca77u +
                   (unsigned)cell.level * 0xc2b2ae3du;
    return (int)(((row ^ row >> 15) + (unsigned)cell.x) & (unsigned)slot_mask);
}

KERNEL(grid_mark_boxes) /* NOLINT(readability-non-const-parameter): atomics write them */
{
    for (int part = 0; part < 6; part++) {
        float padding = part < 3 ? INFINITY : -INFINITY;
        binned[INTERLEAVED(item, 6) + part * BIN_ROWS] =
            item < box_count ? boxes[6 * item + part] : padding;
    }
    if (item < box_count) {
        int slot = slot_of(cell_of_box(boxes + 6 * item, cells_per_metre, levels), slot_mask);
        earlier[item] = int_exchange(slots + slot, first_serial + item) - first_serial;
    }
}

INLINE bool boxes_meet(GLOBAL const float *a, GLOBAL const float *b)
{
    return ((a[0] <= b[3]) & (a[1] <= b[4]) & (a[2] <= b[5]) & (b[0] <= a[3]) & (b[1] <= a[4]) &
            (b[2] <= a[5])) != 0;
}

INLINE bool same_cell(Cell a, Cell b)
{
    return ((a.x == b.x) & (a.y == b.y) & (a.z == b.z) & (a.level == b.level)) != 0;
}

INLINE void write_pairs(Gathered *gathered, PairList list)
{
    int first = int_fetch_add(list.count, gathered->count);
    if (first >= MOST_GRID_PAIRS) {
        int_exchange(list.count, MOST_GRID_PAIRS);
    }
    for (int entry = 0; entry < gathered->count && first + entry < list.capacity; entry++) {
        list.pairs[2 * (first + entry)] = gathered->query;
        list.pairs[2 * (first + entry) + 1] = gathered->boxes[entry];
    }
    gathered->count = 0;
}

INLINE void gather_pair(Gathered *gathered, int box, int is_wanted, PairList list)
{
    gathered->boxes[gathered->count] = box;
    gathered->count += is_wanted;
    if (gathered->count == GATHERED_PAIRS) {
        write_pairs(gathered, list);
    }
}

INLINE float cells_covered(GLOBAL const float *box, float scale)
{
    return ((box[3] - box[0]) * scale + 2.0f) * ((box[4] - box[1]) * scale + 2.0f) *
           ((box[5] - box[2]) * scale + 2.0f);
}

/* For a query that covers too many cells to visit: tries the boxes from `least` on, a lane each. */
INLINE void try_every_box(GLOBAL const float *query, GLOBAL const float *binned, int least,
                          int box_count, Gathered *gathered, PairList list)
{
    Lanes3 low = lanes3_splat(query[0], query[1], query[2]);
    Lanes3 high = lanes3_splat(query[3], query[4], query[5]);
    for (int first = least - least % LANE_COUNT; first < box_count; first += LANE_COUNT) {
        int place = INTERLEAVED(first, 6);
        Lanes3 above = lanes3_sub(lanes3_load(binned, place, BIN_ROWS), high);
        Lanes3 below = lanes3_sub(low, lanes3_load(binned, place + 3 * BIN_ROWS, BIN_ROWS));
        Lanes apart = lanes_max(lanes_max(lanes_max(above.x, below.x), lanes_max(above.y, below.y)),
                                lanes_max(above.z, below.z));
        if (mask_any(mask_not(lanes_greater(apart, lanes_splat(0.0f))))) {
            float gaps[LANE_COUNT];
            lanes_store(gaps, 0, apart);
            for (int lane = 0; lane < LANE_COUNT; lane++) {
                gather_pair(gathered, first + lane, (gaps[lane] <= 0.0f) & (first + lane >= least),
                            list);
            }
        }
    }
}

/* Steps from `first` to `last`; false after that. */
INLINE bool step_cell(Cell *cell, Cell first, Cell last)
{
    if (++cell->x <= last.x) {
        return true;
    }
    cell->x = first.x;
    if (++cell->y <= last.y) {
        return true;
    }
    cell->y = first.y;
    return ++cell->z <= last.z;
}

KERNEL(grid_test_boxes) /* NOLINT(readability-non-const-parameter): written through `list` */
{
    GLOBAL const float *query = queries + 6 * item;
    int least = skips_earlier ? item : 0;
    PairList list = {pairs, pair_count, pair_capacity};
    Gathered gathered;
    gathered.query = item;
    gathered.count = 0;
    bool tries_all =
        BOXES_PER_CELL_VISIT * cells_covered(query, cells_per_metre) > (float)(box_count - least);
    if (tries_all) {
        try_every_box(query, binned, least, box_count, &gathered, list);
    }
    for (int level = 0; !tries_all && levels >> level != 0; level++) {
        float scale = cells_per_metre / (float)(1 << level);
        Cell low = cell_at(query, scale, level);
        Cell first = {low.x - 1, low.y - 1, low.z - 1, level};
        Cell last = cell_at(query + 3, scale, level);
        Cell cell = first;
        for (bool more = levels >> level & 1; more; more = step_cell(&cell, first, last)) {
            /* Cells share slots, and only a box's own reports it. */
            for (int box = slots[slot_of(cell, slot_mask)] - first_serial; box >= 0;
                 box = earlier[box]) {
                if (box >= least && boxes_meet(query, boxes + 6 * box)) {
                    Cell own = cell_of_box(boxes + 6 * box, cells_per_metre, levels);
                    gather_pair(&gathered, box, same_cell(cell, own), list);
                }
            }
        }
    }
    if (gathered.count > 0) {
        write_pairs(&gathered, list);
    }
}
