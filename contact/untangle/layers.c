#include "contact/untangle/layers.h"

int layer_order(const Surfaces *surfaces, int first, int second)
{
    const ContactObject *a = &surfaces->objects.items[first];
    const ContactObject *b = &surfaces->objects.items[second];
    return a->has_layer && b->has_layer ? (a->layer > b->layer) - (a->layer < b->layer) : 0;
}

static void lead_from_body(const SurfaceQuery *query, Vec3 place, Vec3 *way)
{
    Contact nearest;
    bool is_inside = surface_query_winding(query, place) > 0.5;
    if (surface_query_nearest(query, place, is_inside, &nearest)) {
        /* The nearer a body, the more it counts. */
        double size = bounds_size(query->bounds);
        double nearness = size / (fabs(nearest.distance) + 1e-3 * size);
        *way = vec3_add_scaled(*way, nearest.normal, square(nearness));
    }
}

Status layer_ways_out(SurfaceQuery *query, const Surfaces *surfaces, const Vec3 *points, int inner,
                      const Vec3 *places, int count, Vec3 *ways)
{
    const ContactObject *cloth = &surfaces->objects.items[inner];
    Vec3 middle =
        bounds_centre(bounds_of(points + cloth->first_point, cloth->tessellation.point_count));
    for (int place = 0; place < count; place++) {
        ways[place] =
            vec3_sub(vec3_unit(vec3_sub(places[place], middle)), vec3_unit(surfaces->gravity));
    }
    for (int index = surfaces->soft_count; index < surfaces->objects.count; index++) {
        const ContactObject *body = &surfaces->objects.items[index];
        if (body->tessellation.faces.count > 0) {
            TRY(surface_query_set(query, surfaces, index, points + body->first_point));
            for (int place = 0; place < count; place++) {
                lead_from_body(query, places[place], &ways[place]);
            }
        }
    }
    for (int place = 0; place < count; place++) {
        ways[place] = vec3_unit(ways[place]);
    }
    return STATUS_OK;
}
