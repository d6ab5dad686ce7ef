/* The shape in which a tetrahedron is free of stress. */
#pragma once

#include "base/math/vec.h"

/* In its own frame, in metres: corner a is at the origin, b on the x axis and c in the xy plane.
 * bx, cy and dz are positive. */
typedef struct RestShape {
    double bx, cx, cy, dx, dy, dz;
} RestShape;

/* The corners must enclose a positive volume. */
static inline RestShape rest_shape_of(const Vec3 corners[4])
{
    Vec3 b = vec3_sub(corners[1], corners[0]);
    Vec3 c = vec3_sub(corners[2], corners[0]);
    Vec3 d = vec3_sub(corners[3], corners[0]);
    Vec3 x = vec3_unit(b);
    Vec3 y = vec3_unit(vec3_across(c, x));
    Vec3 z = vec3_cross(x, y);
    return (RestShape){vec3_dot(b, x), vec3_dot(c, x), vec3_dot(c, y),
                       vec3_dot(d, x), vec3_dot(d, y), vec3_dot(d, z)};
}

static inline double rest_shape_volume(const RestShape *shape)
{
    return shape->bx * shape->cy * shape->dz / 6;
}
