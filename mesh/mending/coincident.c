/* Finds positions at one place, on a hashed grid (Teschner et al. 2003). Only the first of each
 * group goes into the grid, so a cell holds a few however many positions crowd there. */
#include "mesh/mending/coincident.h"

#include "base/disjoint_sets.h"

enum {
    NONE = -1,
    NEARBY_CELLS = 27,
};

typedef struct Grid {
    const Vec3 *positions;
    double distance;
    IntArray first; /* by bucket */
    IntArray next;  /* by position */
} Grid;

static int *bucket_at(const Grid *grid, Vec3 point, int nearby)
{
    static const double FARTHEST_CELL = 1e18; /* fits 64 bits */
    static const uint64_t MIXER = 0x9E3779B97F4A7C15U;
    const double coordinates[3] = {point.x, point.y, point.z};
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++, nearby /= 3) {
        double cell = clamped(coordinates[axis] / grid->distance, -FARTHEST_CELL, FARTHEST_CELL);
        hash = (hash + (uint64_t)((int64_t)floor(cell) + nearby % 3 - 1)) * MIXER;
        hash ^= hash >> 32;
    }
    return &grid->first.items[hash % (uint64_t)grid->first.count];
}

static int find_near(const Grid *grid, Vec3 point)
{
    for (int nearby = 0; nearby < NEARBY_CELLS; nearby++) {
        for (int other = *bucket_at(grid, point, nearby); other != NONE;
             other = grid->next.items[other]) {
            if (vec3_distance(point, grid->positions[other]) <= grid->distance) {
                return other;
            }
        }
    }
    return NONE;
}

static Status join_on_grid(Grid *grid, const ByteArray *used, IntArray *sets, int *joined)
{
    TRY(array_resize(&grid->next, used->count));
    TRY(array_resize(&grid->first, 2LL * used->count + 1));
    for (int bucket = 0; bucket < grid->first.count; bucket++) {
        grid->first.items[bucket] = NONE;
    }
    for (int position = 0; position < used->count; position++) {
        if (!used->items[position]) {
            continue;
        }
        int other = find_near(grid, grid->positions[position]);
        if (other == NONE) {
            int *bucket = bucket_at(grid, grid->positions[position], NEARBY_CELLS / 2);
            grid->next.items[position] = *bucket;
            *bucket = position;
        } else {
            sets_join(sets, position, other);
            ++*joined;
        }
    }
    return STATUS_OK;
}

Status join_coincident(const Vec3Array *positions, const ByteArray *used, double distance,
                       IntArray *sets, int *joined)
{
    Grid grid = {.positions = positions->items, .distance = distance};
    *joined = 0;
    Status status = join_on_grid(&grid, used, sets, joined);
    array_free(&grid.first);
    array_free(&grid.next);
    return status;
}
