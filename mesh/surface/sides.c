#include "mesh/surface/sides.h"

Status sort_sides(const Surface *surface, KeyedArray *sides)
{
    const TriangleArray *faces = &surface->faces;
    TRY(array_resize(sides, 3LL * faces->count));
    for (int side = 0; side < sides->count; side++) {
        uint64_t edge = pair_key(side_corner(faces, side, 0), side_corner(faces, side, 1));
        sides->items[side] = (Keyed){edge, side};
    }
    return sort_keyed(sides);
}
