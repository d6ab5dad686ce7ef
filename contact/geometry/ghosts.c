#include "contact/geometry/ghosts.h"

/* A face that rises towards the point by a smaller slope is as near, but for rounding. */
static const double LEVEL_SLOPE = 0.003;

/* A point makes no pair with its own faces, so they cannot stand in. */
static bool has_face_at(const Tessellation *surface, int point, const int rim[2])
{
    return point >= 0 && point < surface->point_count &&
           share_a_face(surface, point, rim[0], rim[1]);
}

static bool rises_towards(const Triangle *face, const Vec3 *points, int foot, Vec3 normal)
{
    bool rises = false;
    for (int corner = 0; corner < 3; corner++) {
        Vec3 way = vec3_sub(points[face->corners[corner]], points[foot]);
        double height = vec3_dot(way, normal);
        rises |= height * fabs(height) > square(LEVEL_SLOPE) * vec3_length_squared(way);
    }
    return rises;
}

bool face_is_ghost(const Contact *contact, const ContactObject *object, const Vec3 *points)
{
    int corners[3];
    int bearing[3];
    int count = 0;
    for (int corner = 0; corner < 3; corner++) {
        bearing[count] = corners[corner] = contact->points[1 + corner] - object->first_point;
        count += contact->weights[1 + corner] != 0;
    }
    if (count == 3) {
        return false;
    }
    const Tessellation *surface = &object->tessellation;
    /* An edge's ends, or one point twice. A pole may have thousands of faces, so it comes second.
     */
    int swaps = fan_size(surface, bearing[0]) > fan_size(surface, bearing[count - 1]);
    const int rim[2] = {bearing[swaps], bearing[count - 1 - swaps]};
    bool has_passed = false; /* its own face */
    for (int index = 0; index < fan_size(surface, rim[0]); index++) {
        const Triangle *face = fan_face(surface, rim[0], index);
        if (!triangle_has(face, rim[1])) {
            continue;
        }
        if (triangle_has(face, corners[0]) && triangle_has(face, corners[1]) &&
            triangle_has(face, corners[2])) {
            has_passed = true;
        } else if (!has_passed ||
                   rises_towards(face, points + object->first_point, rim[0], contact->normal)) {
            return !has_face_at(surface, contact->points[0] - object->first_point, rim);
        }
    }
    return false;
}
