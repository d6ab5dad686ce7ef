#include "contact/untangle/containers.h"

enum {
    SAMPLES = 32
};

/* No slip in placing a soft object puts it deeper than this share of its size on the mean, or than
 * this many thicknesses. */
static const double DEEPEST_MISTAKE = 0.25;
static const double DEEPEST_THICKNESSES = 60;
/* It lies on the floor if the mean way out has this cosine with gravity. */
static const double DOWNWARD_COSINE = 0.7;

static bool is_contained(const Surfaces *surfaces, const SurfaceQuery *query, int soft)
{
    const Vec3Array *positions = surfaces->objects.items[soft].input;
    int count = int_min(SAMPLES, positions->count);
    double depth = 0;
    Vec3 way_out = {0};
    for (int sample = 0; sample < count; sample++) {
        Vec3 point = positions->items[(int64_t)sample * positions->count / count];
        Contact exit;
        if (surface_query_winding(query, point) < 0.5 ||
            !surface_query_nearest(query, point, true, &exit)) {
            return false;
        }
        depth -= exit.distance / count;
        way_out = vec3_add_scaled(way_out, exit.normal, 1.0 / count);
    }
    return query->object->outward < 0 ||
           depth > DEEPEST_THICKNESSES * surfaces->objects.items[soft].thickness ||
           depth > DEEPEST_MISTAKE * bounds_size(bounds_of(positions->items, positions->count)) ||
           vec3_dot(way_out, vec3_unit(surfaces->gravity)) > DOWNWARD_COSINE;
}

Status containers_find(const Surfaces *surfaces, SurfaceQuery *query, ByteArray *contains)
{
    TRY(array_resize_zeroed(contains, (int64_t)surfaces->objects.count * surfaces->soft_count));
    for (int object = surfaces->soft_count; object < surfaces->objects.count; object++) {
        const ContactObject *collider = &surfaces->objects.items[object];
        if (collider->outward == 0) {
            continue;
        }
        TRY(surface_query_set(query, surfaces, object, collider->shape.items));
        for (int soft = 0; soft < surfaces->soft_count; soft++) {
            contains->items[object * surfaces->soft_count + soft] =
                is_contained(surfaces, query, soft);
        }
    }
    return STATUS_OK;
}
