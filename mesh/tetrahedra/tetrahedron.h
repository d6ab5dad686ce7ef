/* One tetrahedron: how its corners, faces and edges are numbered, and its geometry. */
#pragma once

#include "base/math/vec.h"

enum {
    NO_NEIGHBOUR = -1
};

/* Seen from node 3, nodes 0, 1 and 2 run counter-clockwise, so the volume is positive. Side k is
 * the face opposite node k. */
typedef struct Tetrahedron {
    int nodes[4];
    int neighbours[4]; /* the tetrahedron across each side, or NO_NEIGHBOUR */
} Tetrahedron;

/* The corners of each side, counter-clockwise seen from outside. */
static const int SIDE_CORNERS[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};

/* The two corners of each edge, then the other two. */
static const int EDGE_CORNERS[6][4] = {{0, 1, 2, 3}, {0, 2, 3, 1}, {0, 3, 1, 2},
                                       {1, 2, 0, 3}, {1, 3, 2, 0}, {2, 3, 0, 1}};

static inline void tetrahedron_corners(const int nodes[4], const Vec3 *positions, Vec3 corners[4])
{
    for (int corner = 0; corner < 4; corner++) {
        corners[corner] = positions[nodes[corner]];
    }
}

static inline void tetrahedron_turn_over(Tetrahedron *unconnected)
{
    int swapped = unconnected->nodes[2];
    unconnected->nodes[2] = unconnected->nodes[3];
    unconnected->nodes[3] = swapped;
}

static inline Vec3 tetrahedron_centre(const Vec3 corners[4])
{
    return vec3_scale(vec3_add(vec3_add(corners[0], corners[1]), vec3_add(corners[2], corners[3])),
                      0.25);
}

/* Negative if it is inverted. */
static inline double tetrahedron_volume(const Vec3 corners[4])
{
    Vec3 base = triangle_cross(corners[0], corners[1], corners[2]);
    return vec3_dot(base, vec3_sub(corners[3], corners[0])) / 6;
}

/* The least sine of the six dihedral angles, which is small for an angle near 0 or 180 degrees:
 * 0.94 at best, 0 if the tetrahedron is flat, negative if it is inverted. */
double tetrahedron_quality(const Vec3 corners[4]);

/* In radians. */
typedef struct DihedralRange {
    double smallest;
    double largest;
} DihedralRange;

DihedralRange tetrahedron_dihedral_range(const Vec3 corners[4]);

/* The weights of the corners that give `point`; some are negative if it is outside. */
void tetrahedron_weights(Vec3 point, const Vec3 corners[4], double weights[4]);
