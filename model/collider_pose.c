#include "model/collider_pose.h"

#include <string.h>

enum {
    PLANE_POINTS = 3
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

static void place_sequence(const Collider *collider, double frame, Vec3 *points)
{
    int count = collider->surface.positions.count;
    int last = collider->sequence.count / count - 1;
    double held = clamped(frame - collider->first_frame, 0, last);
    int before = (int)held;
    const Vec3 *earlier = collider->sequence.items + (size_t)before * (size_t)count;
    const Vec3 *later = before < last ? earlier + count : earlier;
    for (int point = 0; point < count; point++) {
        points[point] = vec3_lerp(earlier[point], later[point], held - before);
    }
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

static void place_character(const Model *model, const Collider *collider, double time, Vec3 *points)
{
    character_pose(&collider->character, &collider->poser, &collider->character_placing,
                   larger(time, 0), lead_in_share(model, time), points);
    Vec3 most = {REACH, REACH, REACH};
    for (int point = 0; point < collider->surface.positions.count; point++) {
        points[point] = vec3_max(vec3_min(points[point], most), vec3_scale(most, -1));
    }
    if (time < 0 && collider->spot.shares.count > 0) {
        Pose placing = spot_placing(&collider->spot, collider->surface.positions.items, points);
        for (int point = 0; point < collider->surface.positions.count; point++) {
            points[point] = pose_apply(&placing, points[point]);
        }
    }
}

int collider_point_count(const Collider *collider)
{
    return collider->kind == COLLIDER_PLANE ? PLANE_POINTS : collider->surface.positions.count;
}

void collider_shape(const Model *model, const Collider *collider, double time, Vec3 *points)
{
    const Vec3Array *rest = &collider->surface.positions;
    if (collider->kind == COLLIDER_PLANE) {
        place_plane(collider, points);
    } else if (!character_is_empty(&collider->character)) {
        place_character(model, collider, time, points);
    } else if (collider->sequence.count > 0 && time > 0) {
        place_sequence(collider, time * model->fps, points);
    } else if (collider->lead_in.poses > 0) {
        place_lead_in(model, collider, time, points);
    } else {
        memcpy(points, rest->items, rest->count * sizeof *points);
    }
}

void collider_pose(const Model *model, const Collider *collider, double time, Vec3 *points)
{
    collider_shape(model, collider, time, points);
    Pose pose = motion_pose(&collider->motion, time);
    int count = collider_point_count(collider);
    for (int point = 0; point < count; point++) {
        points[point] = pose_apply(&pose, points[point]);
    }
}
