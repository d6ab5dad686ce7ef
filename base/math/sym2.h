/* Symmetric 2x2 matrices, and how they stand for tensors in a plane of space. */
#pragma once

#include "base/math/mat3.h"

typedef struct Sym2 {
    double xx, yy, xy;
} Sym2;

/* Two directions of unit length, at right angles. */
typedef struct Axes {
    Vec3 x, y;
} Axes;

/* A Sym2 is low I + (high - low) axis. */
typedef struct Eigen2 {
    double low, high;
    Sym2 axis; /* v v^T, for the unit eigenvector v of `high` */
} Eigen2;

static inline Sym2 sym2_add(Sym2 a, Sym2 b)
{
    return (Sym2){a.xx + b.xx, a.yy + b.yy, a.xy + b.xy};
}
static inline Sym2 sym2_sub(Sym2 a, Sym2 b)
{
    return (Sym2){a.xx - b.xx, a.yy - b.yy, a.xy - b.xy};
}
static inline Sym2 sym2_scale(Sym2 a, double factor)
{
    return (Sym2){a.xx * factor, a.yy * factor, a.xy * factor};
}
static inline Sym2 sym2_square(Sym2 a)
{
    return (Sym2){a.xx * a.xx + a.xy * a.xy, a.yy * a.yy + a.xy * a.xy, a.xy * (a.xx + a.yy)};
}
static inline double sym2_trace(Sym2 a)
{
    return a.xx + a.yy;
}

/* The trace of a b. */
static inline double sym2_inner(Sym2 a, Sym2 b)
{
    return a.xx * b.xx + a.yy * b.yy + 2 * a.xy * b.xy;
}

/* F^T F, for the matrix F with these columns. */
static inline Sym2 sym2_gram(Vec3 x, Vec3 y)
{
    return (Sym2){vec3_dot(x, x), vec3_dot(y, y), vec3_dot(x, y)};
}

static inline Eigen2 sym2_eigen(Sym2 a)
{
    double mean = (a.xx + a.yy) / 2;
    double skew = (a.xx - a.yy) / 2;
    double radius = sqrt(skew * skew + a.xy * a.xy);
    if (!(radius > 0)) {
        return (Eigen2){mean, mean, {1, 0, 0}};
    }
    double scale = 0.5 / radius;
    return (Eigen2){
        mean - radius, mean + radius, {0.5 + skew * scale, 0.5 - skew * scale, a.xy * scale}};
}

/* `low` and `high` may have been changed to any values. */
static inline Sym2 sym2_from_eigen(Eigen2 eigen)
{
    return sym2_add((Sym2){eigen.low, eigen.low, 0},
                    sym2_scale(eigen.axis, eigen.high - eigen.low));
}

/* Without its negative eigenvalues. */
static inline Sym2 sym2_positive_part(Sym2 a)
{
    Eigen2 eigen = sym2_eigen(a);
    eigen.low = larger(eigen.low, 0);
    eigen.high = larger(eigen.high, 0);
    return sym2_from_eigen(eigen);
}

/* The tensor of least trace that is at least as large as both in every direction. */
static inline Sym2 sym2_max(Sym2 a, Sym2 b)
{
    return sym2_add(a, sym2_positive_part(sym2_sub(b, a)));
}

static inline Sym2 sym2_from_space(Sym3 a, Axes axes)
{
    Vec3 along_x = sym3_apply(a, axes.x);
    return (Sym2){vec3_dot(along_x, axes.x), sym3_quadratic(a, axes.y), vec3_dot(along_x, axes.y)};
}

/* Zero along the plane's normal. */
static inline Sym3 sym2_to_space(Sym2 a, Axes axes)
{
    Vec3 x = axes.x;
    Vec3 y = axes.y;
    Vec3 p = vec3_add_scaled(vec3_scale(x, a.xx), y, a.xy);
    Vec3 q = vec3_add_scaled(vec3_scale(x, a.xy), y, a.yy);
    return (Sym3){p.x * x.x + q.x * y.x, p.y * x.y + q.y * y.y, p.z * x.z + q.z * y.z,
                  p.x * x.y + q.x * y.y, p.x * x.z + q.x * y.z, p.y * x.z + q.y * y.z};
}

/* Any axes of the plane with this unit normal. */
static inline Axes axes_around(Vec3 normal)
{
    Vec3 x = vec3_unit(vec3_cross(normal, fabs(normal.x) < 0.5 ? vec3(1, 0, 0) : vec3(0, 1, 0)));
    return (Axes){x, vec3_cross(normal, x)};
}
