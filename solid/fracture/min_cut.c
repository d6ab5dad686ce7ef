/* By a maximum flow along shortest paths (Edmonds and Karp 1972), with every path of a search's
 * tree used before the next search. */
#include "solid/fracture/min_cut.h"

/* Breadth first, from all sources. Leaves the cells that were reached in the queue. */
static void search(CellArray *graph, IntArray *queue)
{
    Cell *cells = graph->items;
    queue->count = 0;
    for (int cell = 0; cell < graph->count; cell++) {
        cells[cell].is_with_sources = cells[cell].kind == CELL_SOURCE;
        if (cells[cell].is_with_sources) {
            queue->items[queue->count++] = cell;
        }
    }
    for (int head = 0; head < queue->count; head++) {
        const Cell *cell = &cells[queue->items[head]];
        for (int arc = 0; arc < 4 && cell->kind != CELL_SINK; arc++) {
            int next = cell->next[arc];
            if (next >= 0 && cell->costs[arc] > 0 && !cells[next].is_with_sources) {
                cells[next].is_with_sources = true;
                cells[next].parent = 4 * queue->items[head] + arc;
                queue->items[queue->count++] = next;
            }
        }
    }
}

static double bottleneck(const Cell *cells, int sink)
{
    double least = INFINITY;
    for (int cell = sink; cells[cell].kind != CELL_SOURCE; cell = cells[cell].parent / 4) {
        least = smaller(least, cells[cells[cell].parent / 4].costs[cells[cell].parent % 4]);
    }
    return least;
}

static void send(Cell *cells, int sink, double amount)
{
    for (int cell = sink; cells[cell].kind != CELL_SOURCE; cell = cells[cell].parent / 4) {
        int parent = cells[cell].parent;
        cells[parent / 4].costs[parent % 4] -= amount;
        for (int arc = 0; arc < 4; arc++) {
            cells[cell].costs[arc] += cells[cell].next[arc] == parent / 4 ? amount : 0;
        }
    }
}

Status min_cut(CellArray *cells, IntArray *queue, bool *found)
{
    TRY(array_reserve(queue, cells->count));
    for (*found = false; !*found;) {
        search(cells, queue);
        *found = true;
        for (int index = 0; index < queue->count; index++) {
            int cell = queue->items[index];
            if (cells->items[cell].kind != CELL_SINK) {
                continue;
            }
            *found = false;
            double amount = bottleneck(cells->items, cell);
            if (isinf(amount)) {
                return STATUS_OK;
            }
            send(cells->items, cell, amount);
        }
    }
    return STATUS_OK;
}
