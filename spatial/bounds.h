/* Boxes along the axes. */
#pragma once

#include "base/array.h"

typedef struct Bounds {
    Vec3 low;
    Vec3 high;
} Bounds;

typedef ARRAY(Bounds) BoundsArray;

/* Holds nothing, and adds nothing to another. */
#define NO_BOUNDS ((Bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline Bounds bounds_at(Vec3 point)
{
    return (Bounds){point, point};
}

static inline Bounds bounds_with(Bounds bounds, Vec3 point)
{
    return (Bounds){vec3_min(bounds.low, point), vec3_max(bounds.high, point)};
}

static inline Bounds bounds_of(const Vec3 *points, int count)
{
    Bounds bounds = bounds_at(points[0]);
    for (int point = 1; point < count; point++) {
        bounds = bounds_with(bounds, points[point]);
    }
    return bounds;
}

static inline Bounds bounds_joined(Bounds a, Bounds b)
{
    return (Bounds){vec3_min(a.low, b.low), vec3_max(a.high, b.high)};
}

static inline Bounds bounds_grown(Bounds bounds, double margin)
{
    Vec3 step = vec3(margin, margin, margin);
    return (Bounds){vec3_sub(bounds.low, step), vec3_add(bounds.high, step)};
}

static inline Vec3 bounds_centre(Bounds bounds)
{
    return vec3_scale(vec3_add(bounds.low, bounds.high), 0.5);
}

static inline double largest_part(Vec3 a)
{
    return larger(a.x, larger(a.y, a.z));
}

/* The longest side. */
static inline double bounds_size(Bounds bounds)
{
    return largest_part(vec3_sub(bounds.high, bounds.low));
}

static inline bool bounds_hold(Bounds outer, Bounds inner)
{
    return largest_part(
               vec3_max(vec3_sub(outer.low, inner.low), vec3_sub(inner.high, outer.high))) <= 0;
}

/* A bit for each of the six sides that a point is outside. */
static inline uint32_t bounds_sides_passed(Bounds bounds, Vec3 point)
{
    return (uint32_t)((point.x < bounds.low.x) | (point.y < bounds.low.y) << 1 |
                      (point.z < bounds.low.z) << 2 | (point.x > bounds.high.x) << 3 |
                      (point.y > bounds.high.y) << 4 | (point.z > bounds.high.z) << 5);
}

/* The widest empty slab between them along an axis; negative if they overlap. */
static inline double bounds_separation(Bounds a, Bounds b)
{
    return largest_part(vec3_max(vec3_sub(a.low, b.high), vec3_sub(b.low, a.high)));
}

/* The same for boxes that move linearly from [0] to [1]: a slab that is empty at both times is
 * empty between them, so motion that the two share costs nothing. */
static inline double moving_bounds_separation(const Bounds a[2], const Bounds b[2])
{
    Vec3 above = vec3_min(vec3_sub(a[0].low, b[0].high), vec3_sub(a[1].low, b[1].high));
    Vec3 below = vec3_min(vec3_sub(b[0].low, a[0].high), vec3_sub(b[1].low, a[1].high));
    return largest_part(vec3_max(above, below));
}
