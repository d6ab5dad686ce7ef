#include "contact/geometry/ghosts.h"

/* A face that rises towards the point by a smaller slope is as near, but for rounding. */
static const double LEVEL_SLOPE = 0.003;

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
    int rim[3]; /* the corners that bear weight */
    int count = 0;
    for (int corner = 0; corner < 3; corner++) {
        rim[count] = corners[corner] = contact->points[1 + corner] - object->first_point;
        count += contact->weights[1 + corner] != 0;
    }
    if (count == 3) {
        return false;
    }
    const Tessellation *surface = &object->tessellation;
    const int *starts = surface->fans.starts.items + rim[0];
    bool has_passed = false; /* its own face */
    bool is_ghost = false;
    for (int entry = starts[0]; entry < starts[1]; entry++) {
        const Triangle *face = &surface->faces.items[surface->fans.faces.items[entry]];
        if (!triangle_has(face, rim[count - 1])) {
            continue;
        }
        /* A point makes no pair with its own faces. */
        if (triangle_has(face, contact->points[0] - object->first_point)) {
            return false;
        }
        bool is_own = triangle_has(face, corners[0]) && triangle_has(face, corners[1]) &&
                      triangle_has(face, corners[2]);
        has_passed |= is_own;
        is_ghost |= !is_own && (!has_passed || rises_towards(face, points + object->first_point,
                                                             rim[0], contact->normal));
    }
    return is_ghost;
}
