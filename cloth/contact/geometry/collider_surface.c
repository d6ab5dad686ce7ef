#include "cloth/contact/geometry/collider_surface.h"

#include <string.h>

enum {
    PLANE_POINTS = 3
};

static const Collider *collider_of(const Surfaces *surfaces, int object)
{
    return &surfaces->model->colliders.items[object - surfaces->soft_count];
}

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

static void pose_collider(const Surfaces *surfaces, int object, double time, Vec3 *points)
{
    const Collider *collider = collider_of(surfaces, object);
    int count = surfaces->objects.items[object].tessellation.point_count;
    const Vec3 *unposed = points;
    if (collider->kind == COLLIDER_PLANE) {
        place_plane(collider, points);
    } else if (collider->sequence.count > 0 && time > 0) {
        place_sequence(collider, time * surfaces->model->fps, points);
    } else {
        unposed = collider->surface.positions.items;
    }
    Pose pose = motion_pose(&collider->motion, time);
    for (int point = 0; point < count; point++) {
        points[point] = pose_apply(&pose, unposed[point]);
    }
}

void surfaces_place_collider(const Surfaces *surfaces, int object, double time, Vec3 *points)
{
    const Object *placed = &surfaces->objects.items[object];
    if (placed->moves) {
        pose_collider(surfaces, object, time, points);
    } else if (placed->shape.count > 0) {
        memcpy(points, placed->shape.items, (size_t)placed->shape.count * sizeof *points);
    }
}

void surfaces_collider_in_state(const Surfaces *surfaces, int object, const State *state,
                                Vec3 *points)
{
    surfaces_place_collider(surfaces, object, state_time(state, surfaces->model->fps), points);
    for (int index = 0; index < state->held_points.count; index++) {
        const HeldPoint *held = &state->held_points.items[index];
        if (held->collider == object - surfaces->soft_count) {
            points[held->point] = held->position;
        }
    }
}

static double winding_of(const Object *collider)
{
    /* The share of its area that a surface may lack and still have an inside. */
    const double holes = 0.1;
    const Vec3 *points = collider->shape.items;
    Vec3 unbalanced = {0};
    double area = 0;
    double volume = 0;
    for (int face = 0; face < collider->tessellation.faces.count; face++) {
        const int *corners = collider->tessellation.faces.items[face].corners;
        Vec3 across = triangle_cross(points[corners[0]], points[corners[1]], points[corners[2]]);
        unbalanced = vec3_add(unbalanced, across);
        area += vec3_length(across);
        volume += vec3_dot(across, vec3_sub(points[corners[0]], points[0]));
    }
    bool solid = fabs(volume) > 1e-6 * area * sqrt(area);
    return solid && vec3_length(unbalanced) < holes * area ? copysign(1, volume) : 0;
}

static Status cut_collider(Surfaces *surfaces, int index)
{
    Object *object = &surfaces->objects.items[index];
    Tessellation *tessellation = &object->tessellation;
    TRY(array_copy(&tessellation->faces, &collider_of(surfaces, index)->surface.faces));
    /* Only the cloth's area counts in a pair. */
    TRY(array_resize_zeroed(&tessellation->areas, tessellation->faces.count));
    TRY(tessellation_find_fans(tessellation));
    object->outward = winding_of(object);
    TRY(patches_cut(tessellation, index, &surfaces->patches));
    for (int patch = object->first_patch; !object->moves && patch < surfaces->patches.count;
         patch++) {
        Bounds bounds = patch_bounds(&surfaces->patches.items[patch], object->shape.items);
        TRY(grid_mark(&surfaces->still_grid, bounds, patch));
    }
    return STATUS_OK;
}

Status surfaces_add_collider(Surfaces *surfaces, int index)
{
    const Collider *collider = collider_of(surfaces, index);
    Object *object = &surfaces->objects.items[index];
    object->is_plane = collider->kind == COLLIDER_PLANE;
    int count = object->is_plane ? PLANE_POINTS : collider->surface.positions.count;
    object->moves = collider_moves(collider);
    object->friction = collider->friction;
    object->tessellation.point_count = count;
    object->first_patch = surfaces->patches.count;
    TRY(array_resize(&object->shape, count));
    pose_collider(surfaces, index, 0, object->shape.items);
    if (object->is_plane) {
        Patch plane = {.object = index, .point_count = PLANE_POINTS, .points = {0, 1, 2}};
        TRY(array_push(&surfaces->patches, plane));
    } else {
        TRY(cut_collider(surfaces, index));
    }
    object->patch_count = surfaces->patches.count - object->first_patch;
    return STATUS_OK;
}
