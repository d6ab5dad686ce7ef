#include "contact/yield/walls.h"

/* The sine of the angle by which a collider may rise in front of a contact that it truly pushes. */
static const double STEEPEST_RISE = 0.6;

static int heaviest_point(const Contact *contact, int side)
{
    int heaviest = side == 0 ? 0 : 3;
    for (int corner = 0; corner < 4; corner++) {
        if (contact_side_of(contact, corner) == side &&
            fabs(contact->weights[corner]) > fabs(contact->weights[heaviest])) {
            heaviest = corner;
        }
    }
    return contact->points[heaviest];
}

Wall wall_of(const Surfaces *surfaces, const Vec3 *targets, const Move *move,
             const Contact *contact, int side)
{
    int heaviest = heaviest_point(contact, side);
    Wall wall = {.object = surfaces_object_of(surfaces, heaviest),
                 .pushes = contact_separation(contact, move->from) > 0,
                 .place = contact_place(contact, side, move->from),
                 .push = contact_push_on(contact, !side)};
    const ContactObject *collider = &surfaces->objects.items[wall.object];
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
