#include "model/collider_pose.h"

#include <string.h>

enum {
    PLANE_POINTS = 3,
    POINTS_PER_CHUNK = 2048,
};

/* m: as far out as a scene may put anything. A clip is not posed in advance to check that. */
static const double REACH = 1e6;

static void place_plane(const Collider *plane, Vec3 points[PLANE_POINTS])
{
    Vec3 aside = fabs(plane->normal.x) < 0.5 ? vec3(1, 0, 0) : vec3(0, 1, 0);
    Vec3 across = vec3_unit(vec3_cross(plane->normal, aside));
    points[0] = plane->point;
    points[1] = vec3_add(plane->point, vec3_cross(across, plane->normal));
    points[2] = vec3_add(plane->point, across);
}

/* What a loop over the points needs; each uses some of it. */
typedef struct Placing {
    Vec3 *points;
    const Vec3 *earlier;
    const Vec3 *later;
    double share; /* of the way from the one to the other */
    Pose pose;
} Placing;

static void blend_points(void *context, int first, int end)
{
    const Placing own = *(const Placing *)context;
    for (int point = first; point < end; point++) {
        own.points[point] = vec3_lerp(own.earlier[point], own.later[point], own.share);
    }
}

static void keep_in_reach(void *points, int first, int end)
{
    const Vec3 most = {REACH, REACH, REACH};
    for (Vec3 *point = (Vec3 *)points + first; point < (Vec3 *)points + end; point++) {
        *point = vec3_max(vec3_min(*point, most), vec3_scale(most, -1));
    }
}

static void move_points(void *context, int first, int end)
{
    const Placing own = *(const Placing *)context;
    for (int point = first; point < end; point++) {
        own.points[point] = pose_apply(&own.pose, own.points[point]);
    }
}

static void apply_pose(const Collider *collider, Pose pose, Pool *pool, Vec3 *points)
{
    pool_run(pool, collider_point_count(collider), POINTS_PER_CHUNK, move_points,
             &(Placing){.points = points, .pose = pose});
}

static void place_sequence(const Collider *collider, double frame, Pool *pool, Vec3 *points)
{
    int count = collider->surface.positions.count;
    int last = collider->sequence.count / count - 1;
    double held = clamped(frame - collider->first_frame, 0, last);
    int before = (int)held;
    const Vec3 *earlier = collider->sequence.items + (size_t)before * (size_t)count;
    const Vec3 *later = before < last ? earlier + count : earlier;
    pool_run(
        pool, count, POINTS_PER_CHUNK, blend_points,
        &(Placing){.points = points, .earlier = earlier, .later = later, .share = held - before});
}

static void place_lead_in(const Model *model, const Collider *collider, double time, Vec3 *points)
{
    LeadInFrame frame = lead_in_frame(model, time);
    for (int point = 0; point < collider->surface.positions.count; point++) {
        Vec3 shift = vec3_lerp(lead_in_shift(&collider->lead_in, point, frame.shares[0]),
                               lead_in_shift(&collider->lead_in, point, frame.shares[1]),
                               (time - frame.time) / frame.length);
        points[point] = vec3_add(collider->surface.positions.items[point], shift);
    }
}

static void place_character(const Model *model, const Collider *collider, double time, Pool *pool,
                            Vec3 *points)
{
    character_pose(&collider->character, &collider->poser, &collider->character_placing,
                   larger(time, 0), lead_in_share(model, time), pool, points);
    pool_run(pool, collider->surface.positions.count, POINTS_PER_CHUNK, keep_in_reach, points);
    if (time < 0 && collider->spot.shares.count > 0) {
        Pose placing = spot_placing(&collider->spot, collider->surface.positions.items, points);
        apply_pose(collider, placing, pool, points);
    }
}

int collider_point_count(const Collider *collider)
{
    return collider->kind == COLLIDER_PLANE ? PLANE_POINTS : collider->surface.positions.count;
}

void collider_shape(const Model *model, const Collider *collider, double time, Pool *pool,
                    Vec3 *points)
{
    const Vec3Array *rest = &collider->surface.positions;
    if (collider->kind == COLLIDER_PLANE) {
        place_plane(collider, points);
    } else if (!character_is_empty(&collider->character)) {
        place_character(model, collider, time, pool, points);
    } else if (collider->sequence.count > 0 && time > 0) {
        place_sequence(collider, time * model->fps, pool, points);
    } else if (collider->lead_in.poses > 0) {
        place_lead_in(model, collider, time, points);
    } else {
        memcpy(points, rest->items, rest->count * sizeof *points);
    }
}

void collider_pose(const Model *model, const Collider *collider, double time, Pool *pool,
                   Vec3 *points)
{
    collider_shape(model, collider, time, pool, points);
    apply_pose(collider, motion_pose(&collider->motion, time), pool, points);
}
