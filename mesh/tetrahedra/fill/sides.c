/* A block of cells that is clear of the surface is settled at once, so the work follows the area.
 */
#include "mesh/tetrahedra/fill/sides.h"

#include <string.h>

/* A block is clear if the surface is this many of its radii from its centre, and the winding number
 * there is this far from a half, so that no hole is near. */
static const double CLEAR_RADII = 1.25;
static const double CLEAR_WINDING = 0.4;

enum {
    POLLED_WIDTH = 8 /* cells: a wider block asks whether to stop */
};

typedef struct Block {
    int low[3];
    int end[3];
} Block;

typedef struct Work {
    const Lattice *lattice;
    const Shell *shell;
    Cancel cancel;
    uint8_t *sides;
    Error *error;
} Work;

static Side side_of(const Work *work, int point)
{
    const Lattice *lattice = work->lattice;
    Vec3 position = lattice_position(lattice, point);
    SurfacePoint nearest;
    if (!face_tree_nearest(&work->shell->faces, position, ON_SURFACE * lattice->spacing,
                           &nearest)) {
        return shell_holds(work->shell, position) ? SIDE_INSIDE : SIDE_OUTSIDE;
    }
    return shell_is_exposed(work->shell, position, lattice->spacing) ? SIDE_ON : SIDE_INSIDE;
}

static bool settle_if_clear(const Work *work, Block block)
{
    const Lattice *lattice = work->lattice;
    Vec3 low =
        lattice_position(lattice, lattice_point(lattice, block.low[0], block.low[1], block.low[2]));
    int last = lattice_point(lattice, block.end[0] - 1, block.end[1] - 1, block.end[2] - 1) + 1;
    Vec3 centre = vec3_lerp(low, lattice_position(lattice, last), 0.5);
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
        int corner = lattice_point(work->lattice, block.low[0], block.low[1], block.low[2]);
        work->sides[corner] = (uint8_t)side_of(work, corner);
        work->sides[corner + 1] = (uint8_t)side_of(work, corner + 1);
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

Status sides_find(const Lattice *lattice, const Shell *shell, Cancel cancel, ByteArray *sides,
                  Error *error)
{
    TRY(array_resize_zeroed(sides, lattice->point_count));
    Work work = {lattice, shell, cancel, sides->items, error};
    const int *cells = lattice->cells;
    return settle(&work, (Block){{2, 2, 2}, {cells[0] - 1, cells[1] - 1, cells[2] - 1}});
}
