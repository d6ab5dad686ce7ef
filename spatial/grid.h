/* A hashed grid of several levels, which finds the boxes that overlap a box. Each box is marked in
 * the level whose cells are a few times its size, so sizes may differ any amount. A cell holds its
 * count and the pass that last wrote it, so nothing is cleared between passes. */
#pragma once

#include "base/array.h"
#include "spatial/float_box.h"

enum {
    GRID_LEVELS = 32
};

typedef struct GridList {
    int count; /* of boxes */
    int last_block;
} GridList;

typedef struct GridCell {
    uint64_t key;
    uint32_t pass;
    GridList list;
} GridCell;

typedef struct GridLevel {
    FloatBox box; /* around all of its boxes */
    GridList list;
} GridLevel;

/* A zeroed Grid is empty. */
typedef struct Grid {
    ARRAY(GridCell) cells; /* a power of two, at most half of them in use */
    ARRAY(struct GridBlock) blocks;
    GridLevel levels[GRID_LEVELS];
    uint32_t used_levels; /* a bit for each */
    uint32_t pass;
    int used_cells;
    Vec3 origin;
} Grid;

void grid_free(Grid *grid);

/* Forgets every box, in constant time. */
void grid_begin_pass(Grid *grid);
Status grid_mark(Grid *grid, Bounds bounds, int item);

/* Appends the item of each box that overlaps `bounds`, once, and perhaps of some that miss it by
 * a float's rounding. Threads may do this at once. */
Status grid_find(const Grid *grid, Bounds bounds, IntArray *items);

/* The same where items were marked in rising order, but it saves time on those under `least`. */
Status grid_find_from(const Grid *grid, Bounds bounds, int least, IntArray *items);
