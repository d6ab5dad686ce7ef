/* Affine maps of space. */
#pragma once

#include "base/math/mat3.h"

typedef struct Affine {
    Mat3 linear;
    Vec3 shift;
} Affine;

#define AFFINE_IDENTITY ((Affine){{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, {0, 0, 0}})

static inline Vec3 affine_apply(const Affine *map, Vec3 point)
{
    return vec3_add(mat3_apply(map->linear, point), map->shift);
}

/* `inner`, then `outer`. */
static inline Affine affine_compose(const Affine *outer, const Affine *inner)
{
    Affine both = {.shift = affine_apply(outer, inner->shift)};
    for (int row = 0; row < 3; row++) {
        Vec3 shares = outer->linear.rows[row];
        Vec3 sum = vec3_scale(inner->linear.rows[0], shares.x);
        sum = vec3_add_scaled(sum, inner->linear.rows[1], shares.y);
        both.linear.rows[row] = vec3_add_scaled(sum, inner->linear.rows[2], shares.z);
    }
    return both;
}

static inline bool affine_mirrors(const Affine *map)
{
    const Vec3 *rows = map->linear.rows;
    return vec3_dot(rows[0], vec3_cross(rows[1], rows[2])) < 0;
}
