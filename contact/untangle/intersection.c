#include "contact/untangle/intersection.h"

/* A contact has four points, so the face's corner that is farthest from the place is left out. */
Contact intersection_contact(const Intersection *intersection, const Surfaces *surfaces,
                             const Vec3 *points)
{
    const int *objects = intersection->objects;
    Contact contact = {
        .key = pair_code(OTHER_EDGE_OWN_EDGE, 0, 0),
        .gap = surfaces_thickness(surfaces, int_min(objects[0], objects[1]),
                                  int_max(objects[0], objects[1])),
        .area = intersection->area,
    };
    Vec3 at[5];
    for (int point = 0; point < 5; point++) {
        at[point] = points[intersection->points[point]];
    }
    double shares[3];
    int least = 0;
    for (int corner = 0; corner < 3; corner++) {
        shares[corner] =
            triangle_area(intersection->place, at[2 + (corner + 1) % 3], at[2 + (corner + 2) % 3]);
        least = shares[corner] < shares[least] ? corner : least;
    }
    double along = vec3_distance(at[0], intersection->place) / vec3_distance(at[0], at[1]);
    double kept = shares[(least + 1) % 3] + shares[(least + 2) % 3];
    for (int end = 0; end < 2; end++) {
        int corner = (least + 1 + end) % 3;
        contact.points[end] = intersection->points[end];
        contact.weights[end] = end == 0 ? 1 - along : along;
        contact.points[2 + end] = intersection->points[2 + corner];
        contact.weights[2 + end] = kept > 0 ? -shares[corner] / kept : -0.5;
    }
    return contact;
}
