#include "contact/geometry/surface_query.h"

#include "spatial/closest.h"

/* A patch is a dipole from this many radii away, which is right to about a hundredth. */
static const double FAR_RADII = 2.5;
/* An exact winding number over this leaves no hole to speak of. */
static const double ENCLOSED = 0.999;

void surface_query_free(SurfaceQuery *query)
{
    array_free(&query->dipoles);
}

static void face_corners(const SurfaceQuery *query, const Patch *patch, int face, Vec3 corners[3])
{
    for (int corner = 0; corner < 3; corner++) {
        corners[corner] = query->points[patch->points[patch->faces[corner][face]]];
    }
}

static Dipole dipole_of(const SurfaceQuery *query, const Patch *patch, Bounds bounds)
{
    Dipole dipole = {.centre = bounds_centre(bounds)};
    dipole.radius = vec3_distance(dipole.centre, bounds.high);
    for (int face = 0; face < patch->face_count; face++) {
        Vec3 corners[3];
        face_corners(query, patch, face, corners);
        dipole.area =
            vec3_add_scaled(dipole.area, triangle_cross(corners[0], corners[1], corners[2]), 0.5);
    }
    return dipole;
}

Status surface_query_set(SurfaceQuery *query, const Surfaces *surfaces, int object,
                         const Vec3 *points)
{
    query->object = &surfaces->objects.items[object];
    query->patches = surfaces->patches.items + query->object->first_patch;
    query->points = points;
    TRY(array_resize(&query->dipoles, query->object->patch_count));
    for (int patch = 0; patch < query->dipoles.count; patch++) {
        Bounds bounds = patch_bounds(&query->patches[patch], points);
        query->bounds = patch == 0 ? bounds : bounds_joined(query->bounds, bounds);
        query->dipoles.items[patch] = dipole_of(query, &query->patches[patch], bounds);
    }
    return STATUS_OK;
}

/* Van Oosterom and Strackee 1983. It is positive from behind the face. */
static double solid_angle(const Vec3 corners[3], Vec3 point)
{
    Vec3 a = vec3_sub(corners[0], point);
    Vec3 b = vec3_sub(corners[1], point);
    Vec3 c = vec3_sub(corners[2], point);
    double lengths[3] = {vec3_length(a), vec3_length(b), vec3_length(c)};
    return 2 * atan2(vec3_dot(a, vec3_cross(b, c)),
                     lengths[0] * lengths[1] * lengths[2] + vec3_dot(a, b) * lengths[2] +
                         vec3_dot(b, c) * lengths[0] + vec3_dot(c, a) * lengths[1]);
}

static double winding(const SurfaceQuery *query, Vec3 point, bool is_exact)
{
    if (!bounds_hold(query->bounds, bounds_at(point))) {
        return 0;
    }
    double angle = 0;
    for (int patch = 0; patch < query->dipoles.count; patch++) {
        const Dipole *dipole = &query->dipoles.items[patch];
        Vec3 offset = vec3_sub(dipole->centre, point);
        double squared = vec3_length_squared(offset);
        if (!is_exact && squared > square(FAR_RADII * dipole->radius)) {
            angle += vec3_dot(offset, dipole->area) / (squared * sqrt(squared));
            continue;
        }
        for (int face = 0; face < query->patches[patch].face_count; face++) {
            Vec3 corners[3];
            face_corners(query, &query->patches[patch], face, corners);
            angle += solid_angle(corners, point);
        }
    }
    return query->object->outward * angle / (4 * PI);
}

double surface_query_winding(const SurfaceQuery *query, Vec3 point)
{
    return winding(query, point, false);
}

bool surface_query_encloses(const SurfaceQuery *query, Vec3 point)
{
    return winding(query, point, false) > 0.5 && winding(query, point, true) > ENCLOSED;
}

static void search_patch(const SurfaceQuery *query, int index, Vec3 point, bool is_inside,
                         Contact *nearest)
{
    const Patch *patch = &query->patches[index];
    for (int face = 0; face < patch->face_count; face++) {
        Vec3 pair[4] = {point};
        face_corners(query, patch, face, pair + 1);
        double height =
            vec3_dot(triangle_cross(pair[1], pair[2], pair[3]), vec3_sub(point, pair[1]));
        if (is_inside && query->object->outward * height >= 0) {
            continue;
        }
        Closest closest = pair_closest(PAIR_POINT_FACE, pair);
        if (closest.distance < nearest->distance) {
            nearest->distance = closest.distance;
            nearest->normal = closest.normal;
            nearest->weights[0] = 1;
            for (int corner = 0; corner < 3; corner++) {
                nearest->points[1 + corner] =
                    query->object->first_point + patch->points[patch->faces[corner][face]];
                nearest->weights[1 + corner] = closest.weights[1 + corner];
            }
        }
    }
}

bool surface_query_nearest(const SurfaceQuery *query, Vec3 point, bool is_inside, Contact *contact)
{
    const Dipole *dipoles = query->dipoles.items;
    int likeliest = 0;
    for (int patch = 1; patch < query->dipoles.count; patch++) {
        if (vec3_length_squared(vec3_sub(dipoles[patch].centre, point)) <
            vec3_length_squared(vec3_sub(dipoles[likeliest].centre, point))) {
            likeliest = patch;
        }
    }
    contact->distance = INFINITY;
    search_patch(query, likeliest, point, is_inside, contact);
    for (int patch = 0; patch < query->dipoles.count; patch++) {
        if (patch != likeliest && vec3_length_squared(vec3_sub(dipoles[patch].centre, point)) <
                                      square(contact->distance + dipoles[patch].radius)) {
            search_patch(query, patch, point, is_inside, contact);
        }
    }
    if (is_inside) {
        contact->normal = vec3_scale(contact->normal, -1);
        contact->distance = -contact->distance;
    }
    return isfinite(contact->distance);
}
