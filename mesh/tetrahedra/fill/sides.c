/* A block of cells that is clear of the surface is settled at once, so the work follows the area.
 */
#include "mesh/tetrahedra/fill/sides.h"

#include <string.h>

/* A block is clear if the surface is this many of its radii from its centre, and the winding number
 * there is this far from a half, so that no hole is near. */
static const double CLEAR_RADII = 1.25;
static const double CLEAR_WINDING = 0.4;

enum {
    POLLED_POINTS = 4096,
    POLLED_WIDTH = 8 /* cells: a wider block asks whether to stop */
};

typedef struct Block {
    int low[3];
    int end[3];
} Block;

typedef struct Work {
    const Octree *octree;
    const Shell *shell;
    Cancel cancel;
    uint8_t *sides;
    Error *error;
} Work;

static Side side_at(const Shell *shell, Vec3 position, double spacing)
{
    SurfacePoint nearest;
    if (!face_tree_nearest(&shell->faces, position, ON_SURFACE * spacing, &nearest)) {
        return shell_holds(shell, position) ? SIDE_INSIDE : SIDE_OUTSIDE;
    }
    return shell_is_exposed(shell, position, spacing) ? SIDE_ON : SIDE_INSIDE;
}

static void settle_point(const Work *work, int point)
{
    Vec3 position = octree_point_position(work->octree, point);
    work->sides[point] =
        (uint8_t)side_at(work->shell, position, octree_spacing_at(work->octree, position));
}

static bool settle_if_clear(const Work *work, Block block)
{
    const Lattice *lattice = work->octree->lattice;
    int first = lattice_point(lattice, block.low[0], block.low[1], block.low[2]);
    int last = lattice_point(lattice, block.end[0] - 1, block.end[1] - 1, block.end[2] - 1) + 1;
    Vec3 low = octree_point_position(work->octree, first);
    Vec3 centre = vec3_lerp(low, octree_point_position(work->octree, last), 0.5);
    SurfacePoint nearest;
    if (face_tree_nearest(&work->shell->faces, centre, CLEAR_RADII * vec3_distance(low, centre),
                          &nearest)) {
        return false;
    }
    double excess = shell_winding(work->shell, centre) - 0.5;
    for (int z = block.low[2]; excess > CLEAR_WINDING && z < block.end[2]; z++) {
        for (int y = block.low[1]; y < block.end[1]; y++) {
            memset(&work->sides[lattice_point(lattice, block.low[0], y, z)], SIDE_INSIDE,
                   2 * (size_t)(block.end[0] - block.low[0]));
        }
    }
    return fabs(excess) > CLEAR_WINDING;
}

static Status settle(const Work *work, Block block)
{
    int widest = 0;
    for (int axis = 1; axis < 3; axis++) {
        if (block.end[axis] - block.low[axis] > block.end[widest] - block.low[widest]) {
            widest = axis;
        }
    }
    int width = block.end[widest] - block.low[widest];
    if (width == 1) {
        int corner = lattice_point(work->octree->lattice, block.low[0], block.low[1], block.low[2]);
        settle_point(work, corner);
        settle_point(work, corner + 1);
        return STATUS_OK;
    }
    if (settle_if_clear(work, block)) {
        return STATUS_OK;
    }
    TRY(width > POLLED_WIDTH ? cancel_poll(work->cancel, work->error) : STATUS_OK);
    Block upper = block;
    block.end[widest] = upper.low[widest] = block.low[widest] + width / 2;
    TRY(settle(work, block));
    return settle(work, upper);
}

Status sides_find(const Octree *octree, const Shell *shell, Cancel cancel, ByteArray *sides,
                  Error *error)
{
    TRY(array_resize_zeroed(sides, octree_point_count(octree)));
    Work work = {octree, shell, cancel, sides->items, error};
    for (int point = octree->lattice->point_count; point < sides->count; point++) {
        TRY(point % POLLED_POINTS == 0 ? cancel_poll(cancel, error) : STATUS_OK);
        settle_point(&work, point);
    }
    const int *cells = octree->lattice->cells;
    return settle(&work, (Block){{2, 2, 2}, {cells[0] - 1, cells[1] - 1, cells[2] - 1}});
}
