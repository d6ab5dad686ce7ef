#include "contact/yield/visibility.h"

/* In thicknesses: skin with more of the body this near over it is in a crease. */
static const double CREASE_WIDTH = 5;

void visibility_free(Visibility *visibility)
{
    array_free(&visibility->known);
    for (int object = 0; object < visibility->queries.count; object++) {
        surface_query_free(&visibility->queries.items[object]);
    }
    array_free(&visibility->queries);
}

void visibility_forget(Visibility *visibility)
{
    visibility->known.count = 0;
    for (int object = 0; object < visibility->queries.count; object++) {
        visibility->queries.items[object].points = NULL;
    }
}

static Vec3 normal_at(const ContactObject *body, const Vec3 *points, int point)
{
    const Fans *fans = &body->tessellation.fans;
    Vec3 sum = {0};
    for (int entry = fans->starts.items[point]; entry < fans->starts.items[point + 1]; entry++) {
        const int *corners = body->tessellation.faces.items[fans->faces.items[entry]].corners;
        sum = vec3_add(sum,
                       triangle_cross(points[corners[0]], points[corners[1]], points[corners[2]]));
    }
    return vec3_scale(vec3_unit(sum), body->outward);
}

Status visibility_test(Visibility *visibility, const Surfaces *surfaces, const Vec3 *targets,
                       int point, bool *is_in_view)
{
    int object = surfaces_object_of(surfaces, point);
    const ContactObject *body = &surfaces->objects.items[object];
    *is_in_view = false;
    if (surfaces_is_soft(surfaces, object) || body->outward == 0 || !body->deforms) {
        return STATUS_OK;
    }
    TRY(array_grow_zeroed(&visibility->known, surfaces->point_count));
    if (visibility->known.items[point] == 0) {
        const Vec3 *own = targets + body->first_point;
        TRY(array_grow_zeroed(&visibility->queries, surfaces->objects.count));
        SurfaceQuery *query = &visibility->queries.items[object];
        TRY(query->points ? STATUS_OK : surface_query_set(query, surfaces, object, own));
        Vec3 over = vec3_add_scaled(targets[point], normal_at(body, own, point - body->first_point),
                                    CREASE_WIDTH * surfaces->thickest);
        visibility->known.items[point] = 1 + (surface_query_winding(query, over) < 0.5);
    }
    *is_in_view = visibility->known.items[point] == 2;
    return STATUS_OK;
}
