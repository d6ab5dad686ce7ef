#include "remesh/reference/sides.h"

/* Of the way to the target: short enough to stay on the faces that touch the point. */
static const double PROBE_SHARE = 1e-4;

enum {
    NONE = -1
};

/* The corner that the address is at, or NONE. */
static int corner_at(Address address)
{
    for (int corner = 0; corner < 3; corner++) {
        if (address.weights[next_corner(corner)] == 0 &&
            address.weights[previous_corner(corner)] == 0) {
            return corner;
        }
    }
    return NONE;
}

static bool is_border(const Reference *reference, int face, int side)
{
    const ReferenceFace *found = &reference->faces.items[face];
    return (found->kept & (1 << side)) && found->neighbours[side] != NO_FACE;
}

/* The side of its face that the address lies on, if that is a border; else NONE. */
static int border_at(const Reference *reference, Address address)
{
    for (int side = 0; side < 3; side++) {
        if (address.weights[previous_corner(side)] == 0 &&
            is_border(reference, address.face, side)) {
            return side;
        }
    }
    return NONE;
}

/* The corners, as 3 face + corner, that share a position with this one. */
static IntArray corners_around(const Reference *reference, int face, int corner)
{
    int position = reference->surface.faces.items[face].corners[corner];
    const int *firsts = reference->first_corners.items + position;
    return (IntArray){.items = reference->corners.items + firsts[0],
                      .count = firsts[1] - firsts[0]};
}

bool reference_is_on_border(const Reference *reference, Address address)
{
    int corner = corner_at(address);
    if (corner == NONE) {
        return border_at(reference, address) != NONE;
    }
    IntArray around = corners_around(reference, address.face, corner);
    for (int index = 0; index < around.count; index++) {
        if (is_border(reference, around.items[index] / 3, around.items[index] % 3)) {
            return true;
        }
    }
    return false;
}

static double squared_distance(const Reference *reference, int face, Vec3 point)
{
    const Surface *surface = &reference->surface;
    Vec3 corners[3];
    for (int corner = 0; corner < 3; corner++) {
        corners[corner] = surface->positions.items[surface->faces.items[face].corners[corner]];
    }
    double weights[3];
    return nearest_on_triangle(point, corners, weights);
}

static Address nearer(const Reference *reference, Address one, Address other, Vec3 probe)
{
    bool is_other = squared_distance(reference, other.face, probe) <
                    squared_distance(reference, one.face, probe);
    return is_other ? other : one;
}

Address reference_address_towards(const Reference *reference, Address address, Vec3 target)
{
    Vec3 probe = vec3_lerp(reference_position(reference, address), target, PROBE_SHARE);
    int corner = corner_at(address);
    if (corner == NONE) {
        int side = border_at(reference, address);
        return side == NONE ? address
                            : nearer(reference, address,
                                     reference_address_across(reference, address, side), probe);
    }
    IntArray around = corners_around(reference, address.face, corner);
    for (int index = 0; index < around.count; index++) {
        Address other = {.face = around.items[index] / 3};
        other.weights[around.items[index] % 3] = 1;
        address = nearer(reference, address, other, probe);
    }
    return address;
}
