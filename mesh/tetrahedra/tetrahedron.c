#include "mesh/tetrahedra/tetrahedron.h"

/* Outward, with twice the side's area as its length. */
static void side_crosses(const Vec3 corners[4], Vec3 crosses[4])
{
    for (int side = 0; side < 4; side++) {
        const int *of_side = SIDE_CORNERS[side];
        crosses[side] =
            triangle_cross(corners[of_side[0]], corners[of_side[1]], corners[of_side[2]]);
    }
}

/* The sine at an edge is 3 V l / (2 A A'), with the areas of the two sides that meet there. */
double tetrahedron_quality(const Vec3 corners[4])
{
    Vec3 crosses[4];
    side_crosses(corners, crosses);
    double squares[4];
    for (int side = 0; side < 4; side++) {
        squares[side] = vec3_length_squared(crosses[side]);
        if (!(squares[side] > 0)) {
            return 0;
        }
    }
    double least = INFINITY;
    for (int edge = 0; edge < 6; edge++) {
        const int *at = EDGE_CORNERS[edge];
        double length_squared = vec3_length_squared(vec3_sub(corners[at[0]], corners[at[1]]));
        least = smaller(least, length_squared / (squares[at[2]] * squares[at[3]]));
    }
    return vec3_dot(crosses[3], vec3_sub(corners[0], corners[3])) * sqrt(least);
}

DihedralRange tetrahedron_dihedral_range(const Vec3 corners[4])
{
    Vec3 crosses[4];
    side_crosses(corners, crosses);
    DihedralRange range = {PI, 0};
    for (int edge = 0; edge < 6; edge++) {
        Vec3 first = crosses[EDGE_CORNERS[edge][2]];
        Vec3 second = crosses[EDGE_CORNERS[edge][3]];
        double angle = atan2(vec3_length(vec3_cross(first, second)), -vec3_dot(first, second));
        range = (DihedralRange){smaller(range.smallest, angle), larger(range.largest, angle)};
    }
    return range;
}

void tetrahedron_weights(Vec3 point, const Vec3 corners[4], double weights[4])
{
    Vec3 crosses[4];
    side_crosses(corners, crosses);
    double scale = 1 / (6 * tetrahedron_volume(corners));
    for (int side = 0; side < 4; side++) {
        Vec3 inward = vec3_sub(corners[SIDE_CORNERS[side][0]], point);
        weights[side] = vec3_dot(crosses[side], inward) * scale;
    }
}
