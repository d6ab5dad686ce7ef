#include "cloth/contact/untangle/piercing.h"

/* A touch has four points, so the face's corner that is farthest from the place is left out. */
Touch piercing_touch(const Piercing *piercing, const Surfaces *surfaces, const Vec3 *points)
{
    const int *objects = piercing->objects;
    Touch touch = {
        .key = pair_code(OTHER_EDGE_OWN_EDGE, 0, 0),
        .gap = surfaces_thickness(surfaces, int_min(objects[0], objects[1]),
                                  int_max(objects[0], objects[1])),
        .area = piercing->area,
    };
    Vec3 at[5];
    for (int point = 0; point < 5; point++) {
        at[point] = points[piercing->points[point]];
    }
    double shares[3];
    int least = 0;
    for (int corner = 0; corner < 3; corner++) {
        shares[corner] =
            triangle_area(piercing->place, at[2 + (corner + 1) % 3], at[2 + (corner + 2) % 3]);
        least = shares[corner] < shares[least] ? corner : least;
    }
    double along = vec3_distance(at[0], piercing->place) / vec3_distance(at[0], at[1]);
    double kept = shares[(least + 1) % 3] + shares[(least + 2) % 3];
    for (int end = 0; end < 2; end++) {
        int corner = (least + 1 + end) % 3;
        touch.points[end] = piercing->points[end];
        touch.weights[end] = end == 0 ? 1 - along : along;
        touch.points[2 + end] = piercing->points[2 + corner];
        touch.weights[2 + end] = kept > 0 ? -shares[corner] / kept : -0.5;
    }
    return touch;
}
