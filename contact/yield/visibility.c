#include "contact/yield/visibility.h"

/* In thicknesses: skin with more of the body this near over it is in a crease. */
static const double CREASE_WIDTH = 5;

enum {
    POINTS_PER_CHUNK = 2
};

void visibility_free(Visibility *visibility)
{
    array_free(&visibility->known, &visibility->asked);
    for (int object = 0; object < visibility->queries.count; object++) {
        surface_query_free(&visibility->queries.items[object]);
    }
    array_free(&visibility->queries);
}

void visibility_forget(Visibility *visibility)
{
    visibility->known.count = 0;
    visibility->asked.count = 0;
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

Status visibility_ask(Visibility *visibility, const Surfaces *surfaces, int point)
{
    TRY(array_grow_zeroed(&visibility->known, surfaces->point_count));
    if (visibility->known.items[point] != 0) {
        return STATUS_OK;
    }
    visibility->known.items[point] = 1;
    int object = surfaces_object_of(surfaces, point);
    const ContactObject *body = &surfaces->objects.items[object];
    bool may_show = !surfaces_is_soft(surfaces, object) && body->outward != 0 && body->deforms;
    return may_show ? array_push(&visibility->asked, point) : STATUS_OK;
}

typedef struct Answering {
    const Visibility *visibility;
    const Surfaces *surfaces;
} Answering;

static void answer_points(void *context, int first, int end)
{
    const Visibility *visibility = ((const Answering *)context)->visibility;
    const Surfaces *surfaces = ((const Answering *)context)->surfaces;
    for (int index = first; index < end; index++) {
        int point = visibility->asked.items[index];
        const SurfaceQuery *query = &visibility->queries.items[surfaces_object_of(surfaces, point)];
        int own = point - query->object->first_point;
        Vec3 over =
            vec3_add_scaled(query->points[own], normal_at(query->object, query->points, own),
                            CREASE_WIDTH * surfaces->thickest);
        visibility->known.items[point] = 1 + (surface_query_winding(query, over) < 0.5);
    }
}

Status visibility_answer(Visibility *visibility, const Surfaces *surfaces, const Vec3 *targets,
                         Pool *pool)
{
    TRY(array_grow_zeroed(&visibility->queries, surfaces->objects.count));
    for (int index = 0; index < visibility->asked.count; index++) {
        int object = surfaces_object_of(surfaces, visibility->asked.items[index]);
        SurfaceQuery *query = &visibility->queries.items[object];
        const Vec3 *own = targets + surfaces->objects.items[object].first_point;
        TRY(query->points ? STATUS_OK : surface_query_set(query, surfaces, object, own));
    }
    pool_run(pool, visibility->asked.count, POINTS_PER_CHUNK, answer_points,
             &(Answering){visibility, surfaces});
    visibility->asked.count = 0;
    return STATUS_OK;
}
