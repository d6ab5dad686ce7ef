/* Reads where an item starts, and how it moves. */
#include "scene/read/reader.h"

static const Range SCALE_RANGE = {-1e6, 1e6, NULL};
static const Range TURN_RANGE = {-1e9, 1e9, " degrees"};
static const Range TIME_RANGE = {-1e9, 1e9, " s"};
static const double SMALLEST_SCALE = 1e-9;

Status read_placing(const Field *item, Placing *placing)
{
    Field transform = field_member(item, "transform");
    TRY(field_object(&transform, NAMES("scale", "rotate", "translate")));
    double scale[3] = {1, 1, 1};
    TRY(field_numbers(&transform, "scale", SCALE_RANGE, 3, scale));
    if (smaller(smaller(fabs(scale[0]), fabs(scale[1])), fabs(scale[2])) < SMALLEST_SCALE) {
        Field field = field_member(&transform, "scale");
        return FIELD_FAIL(&field, "must not be zero along any axis");
    }
    *placing = (Placing){.scale = vec3(scale[0], scale[1], scale[2])};
    Vec3 degrees = {0};
    TRY(field_vec3(&transform, "rotate", TURN_RANGE, &degrees));
    placing->pose.turn = mat3_from_euler_degrees(degrees);
    return field_vec3(&transform, "translate", COORDINATE_RANGE, &placing->pose.shift);
}

Status read_carried_placing(const SceneReader *reader, const Field *item, ObjectKind kind,
                            Placing *placing)
{
    TRY(read_placing(item, placing));
    for (int index = 0; index < reader->carries->count; index++) {
        const Carry *carry = &reader->carries->items[index];
        if (carry->object.kind == kind && carry->object.index == item->index) {
            placing->pose = pose_compose(carry->pose, placing->pose);
        }
    }
    return STATUS_OK;
}

static Status read_key(Field *field, const MotionKey *before, MotionKey *key)
{
    TRY(field_object(field, NAMES("time", "translate", "rotate")));
    TRY(field_number(field, "time", TIME_RANGE, &key->time));
    if (before && key->time <= before->time) {
        Field time = field_member(field, "time");
        return FIELD_FAIL(&time, "must be later than the key before it, at %g s, not %g",
                          before->time, key->time);
    }
    TRY(field_vec3(field, "translate", COORDINATE_RANGE, &key->translate));
    return field_vec3(field, "rotate", TURN_RANGE, &key->rotate);
}

Status read_motion(const Field *item, Motion *motion)
{
    Field keys = field_member(item, "keys");
    int count = 0;
    TRY(field_list(&keys, &count));
    TRY(array_resize_zeroed(&motion->keys, count));
    for (int index = 0; index < count; index++) {
        Field field = field_item(&keys, index);
        MotionKey *key = &motion->keys.items[index];
        TRY(read_key(&field, index ? key - 1 : NULL, key));
    }
    return field_vec3(item, "pivot", COORDINATE_RANGE, &motion->pivot);
}

static void turn_over(TriangleArray *triangles)
{
    for (int face = 0; face < triangles->count; face++) {
        const int *corners = triangles->items[face].corners;
        triangles->items[face] = (Triangle){{corners[0], corners[2], corners[1]}};
    }
}

Status place_points(const Field *item, const Placing *placing, Vec3Array *points)
{
    for (int index = 0; index < points->count; index++) {
        Vec3 point = place_point(placing, points->items[index]);
        double reach = COORDINATE_RANGE.high;
        if (!(fabs(point.x) <= reach && fabs(point.y) <= reach && fabs(point.z) <= reach)) {
            return FIELD_FAIL(item,
                              "has a vertex at (%g, %g, %g), over %g m out; check its units and "
                              "its transform",
                              point.x, point.y, point.z, reach);
        }
        points->items[index] = point;
    }
    return STATUS_OK;
}

Status place_surface(const Field *item, const Placing *placing, Surface *surface)
{
    if (placing_mirrors(placing)) {
        turn_over(&surface->faces);
        turn_over(&surface->face_uvs);
    }
    return place_points(item, placing, &surface->positions);
}
