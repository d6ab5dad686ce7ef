/* The closest points of a point and a triangle, or of two segments. Either may be degenerate. */
#pragma once

#include "base/math/vec.h"

/* Under this, two directions count as parallel. */
#define PARALLEL_SINE_SQUARED 1e-18

/* A pair is four points. The kind is how many of them make up its first side. */
typedef enum PairKind {
    PAIR_POINT_FACE = 1,
    PAIR_EDGE_EDGE = 2,
} PairKind;

typedef struct Closest {
    double weights[4]; /* the first side's sum to 1, the second's to -1 */
    Vec3 normal;       /* of unit length, towards the first side */
    double distance;
} Closest;

Closest pair_closest(PairKind kind, const Vec3 points[4]);

/* The width of the empty slab between the sides, along a unit normal; negative if there is none.
 * No points of the two sides are closer than this. */
static inline double pair_separation(PairKind kind, const Vec3 points[4], Vec3 normal)
{
    double second = vec3_dot(normal, vec3_sub(points[1], points[0]));
    double third = vec3_dot(normal, vec3_sub(points[2], points[0]));
    double fourth = vec3_dot(normal, vec3_sub(points[3], points[0]));
    double far_side = larger(third, fourth);
    return kind == PAIR_POINT_FACE ? -larger(second, far_side) : smaller(0, second) - far_side;
}

/* Whether a segment passes through a triangle, and if so where. One in its plane does not. */
bool segment_pierces(const Vec3 ends[2], const Vec3 corners[3], Vec3 *place);
