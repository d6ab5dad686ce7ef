#include "cloth/contact/yield/walls.h"

/* The sine of the angle by which a collider may rise in front of a touch that it truly pushes. */
static const double STEEPEST_RISE = 0.6;

static int heaviest_point(const Touch *touch, int side)
{
    int heaviest = side == 0 ? 0 : 3;
    for (int corner = 0; corner < 4; corner++) {
        if (touch_side_of(touch, corner) == side &&
            fabs(touch->weights[corner]) > fabs(touch->weights[heaviest])) {
            heaviest = corner;
        }
    }
    return touch->points[heaviest];
}

Wall wall_of(const Surfaces *surfaces, const Vec3 *targets, const Move *move, const Touch *touch,
             int side)
{
    int heaviest = heaviest_point(touch, side);
    Wall wall = {.object = surfaces_object_of(surfaces, heaviest),
                 .pushes = touch_separation(touch, move->from) > 0,
                 .place = touch_place(touch, side, move->from),
                 .push = touch_push_on(touch, !side)};
    const Object *collider = &surfaces->objects.items[wall.object];
    if (collider->is_plane) {
        return wall;
    }
    const Tessellation *tessellation = &collider->tessellation;
    const Vec3 *own = targets + collider->first_point;
    const int *starts = tessellation->fans.starts.items + (heaviest - collider->first_point);
    for (int entry = starts[0]; entry < starts[1]; entry++) {
        const int *corners =
            tessellation->faces.items[tessellation->fans.faces.items[entry]].corners;
        wall.normal = vec3_add(wall.normal,
                               triangle_normal(own[corners[0]], own[corners[1]], own[corners[2]]));
        for (int corner = 0; corner < 3; corner++) {
            Vec3 spoke = vec3_sub(own[corners[corner]], targets[heaviest]);
            wall.pushes &= vec3_dot(wall.push, spoke) <= STEEPEST_RISE * vec3_length(spoke);
        }
    }
    return wall;
}
