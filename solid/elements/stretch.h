/* How a tetrahedron is stretched from a rest shape, in doubles. */
#pragma once

#include "base/math/mat3.h"
#include "model/objects/rest_shape.h"

/* F, by columns: where the axes of the rest shape's frame have gone. */
typedef struct Gradient {
    Vec3 columns[3];
} Gradient;

static inline Gradient gradient_from(const RestShape *shape, const Vec3 corners[4])
{
    Vec3 x = vec3_scale(vec3_sub(corners[1], corners[0]), 1 / shape->bx);
    Vec3 y =
        vec3_scale(vec3_add_scaled(vec3_sub(corners[2], corners[0]), x, -shape->cx), 1 / shape->cy);
    Vec3 d = vec3_add_scaled(vec3_sub(corners[3], corners[0]), x, -shape->dx);
    return (Gradient){{x, y, vec3_scale(vec3_add_scaled(d, y, -shape->dy), 1 / shape->dz)}};
}

/* F^T F. Its eigenvalues are the squares of the principal stretches, and its axes are at rest. */
static inline Sym3 squared_stretch_at_rest(const Gradient *f)
{
    const Vec3 *c = f->columns;
    return (Sym3){vec3_dot(c[0], c[0]), vec3_dot(c[1], c[1]), vec3_dot(c[2], c[2]),
                  vec3_dot(c[0], c[1]), vec3_dot(c[0], c[2]), vec3_dot(c[1], c[2])};
}

/* F F^T: the same, with its axes in the world. */
static inline Sym3 squared_stretch_in_world(const Gradient *f)
{
    const Vec3 *c = f->columns;
    return sym3_add(sym3_add(sym3_outer(c[0], 1), sym3_outer(c[1], 1)), sym3_outer(c[2], 1));
}
