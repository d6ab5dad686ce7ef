#include "mesh/tetrahedra/fill/background.h"

typedef struct Work {
    const Octree *octree;
    const uint8_t *sides;
    Background *background;
} Work;

static Status add(const Work *work, Site first, Site second, Site third, Site fourth)
{
    const Site sites[4] = {first, second, third, fourth};
    PointTetrahedron added;
    bool is_outside = true;
    for (int corner = 0; corner < 4; corner++) {
        added.points[corner] = octree_point_at(work->octree, sites[corner]);
        is_outside &= work->sides[added.points[corner]] == SIDE_OUTSIDE;
    }
    return is_outside ? STATUS_OK : array_push(work->background, added);
}

/* The four cubes round an edge, in turn. */
static void cubes_round(Site middle, int axis, int width, Site cubes[4])
{
    for (int turn = 0; turn < 4; turn++) {
        int second = turn == 0 || turn == 3 ? width / 2 : -width / 2;
        int third = turn < 2 ? width / 2 : -width / 2;
        cubes[turn] = site_moved(site_moved(middle, (axis + 1) % 3, second), (axis + 2) % 3, third);
    }
}

/* A tetrahedron joins an edge to each two cubes round it that are side by side and not split. If
 * another is split, the edge has a point in its middle, which halves the tetrahedron. */
static Status add_round_edge(const Work *work, Site start, int axis, int width)
{
    Site middle = site_moved(start, axis, width / 2);
    Site end = site_moved(start, axis, width);
    Site cubes[4];
    cubes_round(middle, axis, width, cubes);
    bool is_leaf[4];
    bool is_halved = false;
    for (int turn = 0; turn < 4; turn++) {
        bool is_split = octree_is_split(work->octree, cubes[turn]);
        is_leaf[turn] = !is_split && octree_has_cube(work->octree, cubes[turn]);
        is_halved |= is_split;
    }
    for (int turn = 0; turn < 4; turn++) {
        int next = (turn + 1) % 4;
        if (is_leaf[turn] && is_leaf[next]) {
            TRY(add(work, start, is_halved ? middle : end, cubes[turn], cubes[next]));
            TRY(is_halved ? add(work, middle, end, cubes[turn], cubes[next]) : STATUS_OK);
        }
    }
    return STATUS_OK;
}

static Status add_round_corner(const Work *work, Site corner, int width)
{
    for (int axis = 0; axis < 3; axis++) {
        TRY(add_round_edge(work, corner, axis, width));
    }
    return STATUS_OK;
}

static Status add_cells(const Work *work, Cancel cancel, Error *error)
{
    const int *cells = work->octree->lattice->cells;
    for (int z = 1; z + 1 < cells[2]; z++) {
        TRY(cancel_poll(cancel, error));
        for (int y = 1; y + 1 < cells[1]; y++) {
            for (int x = 1; x + 1 < cells[0]; x++) {
                Site corner = {{x * CELL_STEPS, y * CELL_STEPS, z * CELL_STEPS}};
                TRY(add_round_corner(work, corner, CELL_STEPS));
            }
        }
    }
    return STATUS_OK;
}

/* Where a split cube has a whole one beyond a face, that face is eight triangles about its middle.
 * Each is the base of a tetrahedron on either side. `way` is 1 or -1 along the axis. */
static Status add_bridge(const Work *work, Site cube, int axis, int way)
{
    static const int RIM[8][2] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                  {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    int half = cube_width(cube) / 2;
    Site beyond = site_moved(cube, axis, 2 * half * way);
    Site middle = site_moved(cube, axis, half * way);
    for (int turn = 0; turn < 8 && !octree_is_split(work->octree, beyond); turn++) {
        Site ends[2];
        for (int end = 0; end < 2; end++) {
            const int *rim = RIM[(turn + end) % 8];
            ends[end] = site_moved(site_moved(middle, (axis + 1) % 3, rim[0] * half),
                                   (axis + 2) % 3, rim[1] * half);
        }
        Site eighth = site_between(cube, ends[turn % 2 == 0]);
        TRY(add(work, middle, ends[way < 0], ends[way > 0], beyond));
        TRY(add(work, middle, ends[way > 0], ends[way < 0], eighth));
    }
    return STATUS_OK;
}

/* Of the eighths of the split cubes that have this width. */
static Status add_eighths(const Work *work, int width)
{
    const Octree *octree = work->octree;
    SCRATCH KeyedArray corners = {0};
    for (int index = 0; index < octree->splits.count; index++) {
        Site cube = octree_site_from_key(octree, octree->splits.items[index].key);
        if (cube_width(cube) != width) {
            continue;
        }
        for (int face = 0; face < 6; face++) {
            TRY(add_bridge(work, cube, face / 2, face % 2 ? 1 : -1));
        }
        for (int corner = 0; corner < CORNERS_OF_EIGHTHS; corner++) {
            TRY(array_push(&corners,
                           (Keyed){octree_key_of(octree, corner_of_eighths(cube, corner)), 0}));
        }
    }
    TRY(sort_keyed_uniquely(&corners));
    for (int index = 0; index < corners.count; index++) {
        TRY(add_round_corner(work, octree_site_from_key(octree, corners.items[index].key),
                             width / 2));
    }
    return STATUS_OK;
}

Status background_build(const Octree *octree, const ByteArray *sides, Cancel cancel,
                        Background *background, Error *error)
{
    Work work = {octree, sides->items, background};
    TRY(add_cells(&work, cancel, error));
    for (int level = 0; level < OCTREE_DEPTH; level++) {
        TRY(cancel_poll(cancel, error));
        TRY(add_eighths(&work, CELL_STEPS >> level));
    }
    return STATUS_OK;
}
