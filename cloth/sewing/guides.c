#include "cloth/sewing/guides.h"

#include "cloth/sewing/assembly.h"

/* m: how far above or below a thread a ledge is looked for. A shoulder is about this deep. */
static const double REACH = 0.12;
/* m: a shorter thread has no room to stray. */
static const double SHORTEST_THREAD = 0.02;
/* A ledge leans from level by less than the angle of this cosine; an arm at 55 degrees does. */
static const double LEVEL_COSINE = 0.45;

/* Positive if the faces are wound to look outwards; bodies with a hole at the neck or feet too. */
static double enclosed_volume(const TriangleArray *faces, const Vec3 *points)
{
    double volume = 0;
    for (int face = 0; face < faces->count; face++) {
        const int *corners = faces->items[face].corners;
        volume +=
            vec3_dot(triangle_cross(points[corners[0]], points[corners[1]], points[corners[2]]),
                     vec3_sub(points[corners[0]], points[0]));
    }
    return volume;
}

static Status add_ledges(Guides *guides, const TriangleArray *faces, const Vec3 *points, Vec3 up)
{
    double outward = enclosed_volume(faces, points) < 0 ? -1 : 1;
    for (int face = 0; face < faces->count; face++) {
        const int *corners = faces->items[face].corners;
        Ledge ledge = {.corners = {points[corners[0]], points[corners[1]], points[corners[2]]}};
        Vec3 cross = triangle_cross(ledge.corners[0], ledge.corners[1], ledge.corners[2]);
        double rise = outward * vec3_dot(cross, up);
        if (square(rise) > square(LEVEL_COSINE) * vec3_length_squared(cross)) {
            ledge.looks_up = rise > 0;
            TRY(morton_tree_add(&guides->tree, bounds_of(ledge.corners, 3), guides->ledges.count));
            TRY(array_push(&guides->ledges, ledge));
        }
    }
    return STATUS_OK;
}

/* The upright plane through a thread. */
typedef struct Slice {
    Vec3 start, span;
    Vec3 up;
    Vec3 across; /* its normal */
    Vec3 along;  /* an offset's product with this is its share of the thread */
} Slice;

/* How far the thread would have to go to clear the ledges that look one way; negative if it does.
 */
typedef struct Clearing {
    double distance;
    double share;
} Clearing;

static void meet_ledge(const Slice *slice, const Ledge *ledge, Clearing *clearing)
{
    for (int corner = 0; corner < 3; corner++) {
        Vec3 from = vec3_sub(ledge->corners[corner], slice->start);
        Vec3 to = vec3_sub(ledge->corners[(corner + 1) % 3], slice->start);
        double sides[2] = {vec3_dot(from, slice->across), vec3_dot(to, slice->across)};
        if ((sides[0] < 0) == (sides[1] < 0)) {
            continue;
        }
        Vec3 cut = vec3_lerp(from, to, sides[0] / (sides[0] - sides[1]));
        double share = vec3_dot(cut, slice->along);
        double distance = (ledge->looks_up ? 1 : -1) *
                          vec3_dot(vec3_add_scaled(cut, slice->span, -share), slice->up);
        bool farther = distance > clearing->distance ||
                       (distance == clearing->distance && share < clearing->share);
        if (share > 0 && share < 1 && distance < REACH && farther) {
            *clearing = (Clearing){distance, share};
        }
    }
}

static Status guide_thread(Guides *guides, int thread, const Vec3 ends[2], Vec3 up,
                           double thickness)
{
    Slice slice = {.start = ends[0], .span = vec3_sub(ends[1], ends[0]), .up = up};
    double rise = vec3_dot(slice.span, up);
    Vec3 run = vec3_add_scaled(slice.span, up, -rise);
    if (vec3_length(run) < larger(SHORTEST_THREAD, fabs(rise))) {
        return STATUS_OK;
    }
    slice.across = vec3_cross(up, run);
    slice.along = vec3_scale(run, 1 / vec3_length_squared(run));
    Vec3 corners[4] = {vec3_add_scaled(ends[0], up, REACH), vec3_add_scaled(ends[0], up, -REACH),
                       vec3_add_scaled(ends[1], up, REACH), vec3_add_scaled(ends[1], up, -REACH)};
    guides->near.count = 0;
    TRY(morton_tree_find(&guides->tree, bounds_of(corners, 4), &guides->near));
    Clearing clearings[2] = {{.distance = -REACH}, {.distance = -REACH}}; /* down, then up */
    for (int entry = 0; entry < guides->near.count; entry++) {
        const Ledge *ledge = &guides->ledges.items[guides->near.items[entry]];
        meet_ledge(&slice, ledge, &clearings[ledge->looks_up]);
    }
    bool upward = fabs(clearings[1].distance) < fabs(clearings[0].distance);
    Clearing nearer = clearings[upward];
    if (nearer.distance == -REACH) {
        return STATUS_OK;
    }
    Guide guide = {.thread = thread, .share = nearer.share, .way = vec3_scale(up, upward ? 1 : -1)};
    guide.level = vec3_dot(guide.way, vec3_lerp(ends[0], ends[1], nearer.share));
    guide.goal = guide.level + nearer.distance + thickness;
    return array_push(&guides->list, guide);
}

Status guides_find(Guides *guides, const Model *model, const Packed *packed,
                   const Surfaces *surfaces, const Vec3 *points, double time)
{
    guides->list.count = 0;
    guides->ledges.count = 0;
    guides->time = time;
    Vec3 up = vec3_unit(vec3_scale(model->gravity, -1));
    bool has_ledges = false;
    for (int index = 0; index < packed->threads.count; index++) {
        const int *nodes = packed->threads.items[index].nodes;
        const Cloth *cloth = &model->cloths.items[packed_object_of(packed, nodes[0])->id.index];
        Vec3 ends[2] = {points[nodes[0]], points[nodes[1]]};
        if (!cloth_is_garment(cloth) ||
            model_age(model, time) > cloth->sewing.time + SEWING_GRACE ||
            vec3_distance(ends[0], ends[1]) < SHORTEST_THREAD) {
            continue;
        }
        if (!has_ledges) {
            morton_tree_clear(&guides->tree);
            for (int collider = 0; collider < model->colliders.count; collider++) {
                TRY(add_ledges(guides, &model->colliders.items[collider].surface.faces,
                               points + surfaces_collider_start(surfaces, collider), up));
            }
            TRY(morton_tree_pack(&guides->tree));
            has_ledges = true;
        }
        TRY(guide_thread(guides, index, ends, up, cloth->material.thickness));
    }
    return STATUS_OK;
}

void guides_free(Guides *guides)
{
    array_free(&guides->list, &guides->ledges);
    morton_tree_free(&guides->tree);
    array_free(&guides->near);
}
