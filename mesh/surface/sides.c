#include "mesh/surface/sides.h"

/* From the side into its face, at right angles to it. */
static Vec3 inward(const Surface *surface, int side)
{
    Vec3 start = side_position(surface, side, 0);
    Vec3 end = side_position(surface, side, 1);
    Vec3 normal = triangle_cross(start, end, side_position(surface, side, 2));
    return vec3_unit(vec3_cross(normal, vec3_sub(end, start)));
}

double sides_cosine(const Surface *surface, int side, int other)
{
    return vec3_dot(inward(surface, side), inward(surface, other));
}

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
