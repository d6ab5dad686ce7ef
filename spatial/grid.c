#include "spatial/grid.h"

#include <limits.h>

#include "spatial/box_block.h"

enum {
    COORDINATE_BITS = 19,
    FEWEST_CELLS = 256,
    ALL_AXES = 7,
    BOXES_PER_VISIT = 32, /* as many are tested in the time that it takes to visit a cell */
};

/* The side of the finest cells, in m. Each level's are twice the last's. */
static const float FINEST_CELL = 0x1p-13F;

/* A box goes in cells at least this many times its size, so that it overlaps few of them. */
static const double CELL_OVER_BOX = 2;

typedef struct GridBlock {
    BoxBlock boxes;
    int items[BLOCK_BOXES];
    uint8_t first_along[3]; /* a bit for each box whose cells start here along that axis */
    int earlier;            /* the block before, which is full */
} GridBlock;

typedef struct Query {
    FloatBox box;
    int least;
} Query;

typedef struct CellRange {
    int first[3];
    int last[3];
} CellRange;

void grid_free(Grid *grid)
{
    array_free(&grid->cells);
    array_free(&grid->blocks);
    *grid = (Grid){0};
}

void grid_begin_pass(Grid *grid)
{
    grid->blocks.count = 0;
    grid->used_levels = 0;
    grid->used_cells = 0;
    if (++grid->pass == 0) {
        grid->cells.count = 0; /* old numbers would come round again */
    }
}

/* What lies beyond the grid's edge shares the cells at the edge. */
static inline int cell_coordinate(float value, int level)
{
    const int cells = 1 << COORDINATE_BITS;
    double cells_per_metre = 1 / (FINEST_CELL * (double)((uint64_t)1 << level));
    return (int)clamped(value * cells_per_metre + cells / 2.0, 0, cells - 1);
}

static inline CellRange cell_range(const FloatBox *box, int level)
{
    CellRange range;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        range.first[axis] = cell_coordinate(box->low[axis], level);
        range.last[axis] = cell_coordinate(box->high[axis], level);
    }
    return range;
}

/* Steps through a range from its first cell; false after the last. */
static inline bool next_cell(const CellRange *range, int cell[3])
{
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        if (cell[axis] < range->last[axis]) {
            cell[axis]++;
            return true;
        }
        cell[axis] = range->first[axis];
    }
    return false;
}

static inline int first_along(const CellRange *range, const int cell[3])
{
    return (cell[0] == range->first[0]) | (cell[1] == range->first[1]) << 1 |
           (cell[2] == range->first[2]) << 2;
}

static inline uint64_t cell_key(int level, const int cell[3])
{
    uint64_t key = (uint64_t)level;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        key = key << COORDINATE_BITS | (uint64_t)cell[axis];
    }
    return key;
}

/* The cell with this key, or else the stale one that it would take. */
static inline GridCell *find_cell(const Grid *grid, uint64_t key)
{
    uint32_t mask = (uint32_t)grid->cells.count - 1;
    uint32_t slot = (uint32_t)((key * 0x9e3779b97f4a7c15U) >> __builtin_clzll(mask));
    while (grid->cells.items[slot].pass == grid->pass && grid->cells.items[slot].key != key) {
        slot = (slot + 1) & mask;
    }
    return &grid->cells.items[slot];
}

static Status grow_cells(Grid *grid)
{
    Grid grown = {.pass = grid->pass ? grid->pass : 1};
    TRY(array_resize_zeroed(&grown.cells, larger(FEWEST_CELLS, 2.0 * grid->cells.count)));
    for (int slot = 0; slot < grid->cells.count; slot++) {
        const GridCell *cell = &grid->cells.items[slot];
        if (cell->pass == grown.pass) {
            *find_cell(&grown, cell->key) = *cell;
        }
    }
    array_free(&grid->cells);
    grid->cells = grown.cells;
    grid->pass = grown.pass;
    return STATUS_OK;
}

static inline Status add_to_list(Grid *grid, GridList *list, const FloatBox *box, int item,
                                 int first)
{
    int lane = list->count % BLOCK_BOXES;
    if (lane == 0) {
        TRY(array_push(&grid->blocks, (GridBlock){.earlier = list->last_block}));
        list->last_block = grid->blocks.count - 1;
    }
    GridBlock *block = &grid->blocks.items[list->last_block];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        block->first_along[axis] |= (uint8_t)((first >> axis & 1) << lane);
    }
    box_block_set(&block->boxes, lane, box);
    block->items[lane] = item;
    list->count++;
    return STATUS_OK;
}

static inline Status mark_cell(Grid *grid, uint64_t key, const FloatBox *box, int item, int first)
{
    if (2 * grid->used_cells >= grid->cells.count) {
        TRY(grow_cells(grid));
    }
    GridCell *cell = find_cell(grid, key);
    if (cell->pass != grid->pass) {
        *cell = (GridCell){.key = key, .pass = grid->pass};
        grid->used_cells++;
    }
    return add_to_list(grid, &cell->list, box, item, first);
}

static int level_for(const FloatBox *box)
{
    double size = float_box_size(box);
    int level = 0;
    for (double side = FINEST_CELL; side < CELL_OVER_BOX * size && level < GRID_LEVELS - 1;
         level++) {
        side *= 2;
    }
    return level;
}

Status grid_mark(Grid *grid, Bounds bounds, int item)
{
    if (grid->used_levels == 0) {
        grid->origin = bounds.low;
    }
    FloatBox box = float_box_around(bounds, grid->origin);
    int level = level_for(&box);
    GridLevel *layer = &grid->levels[level];
    if (!(grid->used_levels >> level & 1)) {
        *layer = (GridLevel){.box = box};
        grid->used_levels |= 1U << level;
    }
    layer->box = float_boxes_joined(layer->box, box);
    CellRange range = cell_range(&box, level);
    int cell[3] = {range.first[0], range.first[1], range.first[2]};
    do {
        TRY(mark_cell(grid, cell_key(level, cell), &box, item, first_along(&range, cell)));
    } while (next_cell(&range, cell));
    return add_to_list(grid, &layer->list, &box, item, ALL_AXES);
}

/* Of the cells that two boxes share, only the first reports them: the one in which, along each
 * axis, one or the other starts. `first` has the axes along which the query does. */
static inline Status find_in_list(const Grid *grid, GridList list, const Query *query, int first,
                                  IntArray *items)
{
    if (items->capacity - items->count < list.count) {
        TRY(array_reserve(items, (int64_t)items->count + list.count));
    }
    int *next = items->items + items->count;
    uint32_t used = (2U << (list.count - 1) % BLOCK_BOXES) - 1;
    int index = list.last_block;
    for (int left = list.count; left > 0; left -= BLOCK_BOXES) {
        const GridBlock *block = &grid->blocks.items[index];
        uint32_t found = box_block_overlaps(&block->boxes, &query->box) & used;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            found &= block->first_along[axis] | -(uint32_t)(first >> axis & 1);
        }
        for (; found; found &= found - 1) {
            *next++ = block->items[__builtin_ctz(found)];
        }
        if (block->items[0] <= query->least) {
            break;
        }
        used = (1U << BLOCK_BOXES) - 1;
        index = block->earlier;
    }
    items->count = (int)(next - items->items);
    return STATUS_OK;
}

static Status find_in_level(const Grid *grid, int level, const Query *query, IntArray *items)
{
    CellRange range = cell_range(&query->box, level);
    double cells = 1;
    for (int axis = 0; axis < 3; axis++) {
        cells *= range.last[axis] - range.first[axis] + 1;
    }
    if (cells * BOXES_PER_VISIT > grid->levels[level].list.count) {
        return find_in_list(grid, grid->levels[level].list, query, ALL_AXES, items);
    }
    int at[3] = {range.first[0], range.first[1], range.first[2]};
    do {
        const GridCell *cell = find_cell(grid, cell_key(level, at));
        if (cell->pass == grid->pass) {
            TRY(find_in_list(grid, cell->list, query, first_along(&range, at), items));
        }
    } while (next_cell(&range, at));
    return STATUS_OK;
}

Status grid_find_from(const Grid *grid, Bounds bounds, int least, IntArray *items)
{
    Query query = {float_box_around(bounds, grid->origin), least};
    for (uint32_t levels = grid->used_levels; levels; levels &= levels - 1) {
        int level = __builtin_ctz(levels);
        if (float_boxes_overlap(&grid->levels[level].box, &query.box)) {
            TRY(find_in_level(grid, level, &query, items));
        }
    }
    return STATUS_OK;
}

Status grid_find(const Grid *grid, Bounds bounds, IntArray *items)
{
    return grid_find_from(grid, bounds, INT_MIN, items);
}
