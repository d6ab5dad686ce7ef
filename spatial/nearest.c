#include "spatial/nearest.h"

#include <string.h>

double nearest_on_triangle(Vec3 point, const Vec3 corners[3], double weights[3])
{
    double foot[3];
    plane_weights(point, corners, foot);
    memcpy(weights, foot, sizeof foot);
    if (foot[0] >= 0 && foot[1] >= 0 && foot[2] >= 0) {
        return vec3_length_squared(vec3_sub(point, weighted_point(corners, foot)));
    }
    double least = INFINITY;
    for (int side = 0; side < 3; side++) {
        if (foot[(side + 2) % 3] >= 0 && isfinite(foot[0])) {
            continue;
        }
        double on_side[3];
        double distance = nearest_on_side(point, corners, side, on_side);
        if (distance < least) {
            least = distance;
            memcpy(weights, on_side, sizeof on_side);
        }
    }
    return least;
}
