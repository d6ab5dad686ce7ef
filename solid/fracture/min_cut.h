/* The cheapest way to divide a graph of four arcs a cell between its sources and its sinks. */
#pragma once

#include "base/array.h"

typedef enum CellKind {
    CELL_FREE,
    CELL_SOURCE,
    CELL_SINK,
} CellKind;

typedef struct Cell {
    CellKind kind;
    int next[4]; /* a cell that has this one as a next too, or -1 */
    /* The cost, perhaps infinite, of having this cell with the sources and the next with the sinks.
     * The search uses it up. */
    double costs[4];
    int parent;           /* 4 cell + arc, by which the search came here */
    bool is_with_sources; /* the answer */
} Cell;

typedef ARRAY(Cell) CellArray;

/* Tells whether any division has a finite cost. `queue` is scratch. */
Status min_cut(CellArray *cells, IntArray *queue, bool *found);
