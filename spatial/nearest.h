/* The nearest point of a segment or a triangle. */
#pragma once

#include "base/math/vec.h"

/* As a fraction of the way from `start` to `end`; 0 if they are one point. */
static inline double nearest_on_segment(Vec3 point, Vec3 start, Vec3 end)
{
    Vec3 along = vec3_sub(end, start);
    return clamped(vec3_dot(vec3_sub(point, start), along) / vec3_length_squared(along), 0, 1);
}

static inline Vec3 weighted_point(const Vec3 corners[3], const double weights[3])
{
    Vec3 sum = vec3_add_scaled(vec3_scale(corners[0], weights[0]), corners[1], weights[1]);
    return vec3_add_scaled(sum, corners[2], weights[2]);
}

/* The weights of the point's foot on the triangle's plane; some are negative if it is outside. */
static inline void plane_weights(Vec3 point, const Vec3 corners[3], double weights[3])
{
    Vec3 first = vec3_sub(corners[1], corners[0]);
    Vec3 second = vec3_sub(corners[2], corners[0]);
    Vec3 offset = vec3_sub(point, corners[0]);
    Vec3 cross = vec3_cross(first, second);
    Vec3 turned = vec3_cross(offset, cross);
    double scale = 1 / vec3_length_squared(cross);
    weights[1] = -vec3_dot(turned, second) * scale;
    weights[2] = vec3_dot(turned, first) * scale;
    weights[0] = 1 - weights[1] - weights[2];
}

/* These give the weights of the nearest point, exactly 0 for a corner that has no part in it, and
 * return the squared distance. Side k starts at corner k. */
static inline double nearest_on_side(Vec3 point, const Vec3 corners[3], int side, double weights[3])
{
    int next = (side + 1) % 3;
    weights[next] = nearest_on_segment(point, corners[side], corners[next]);
    weights[side] = 1 - weights[next];
    weights[(side + 2) % 3] = 0;
    return vec3_length_squared(vec3_sub(point, weighted_point(corners, weights)));
}

double nearest_on_triangle(Vec3 point, const Vec3 corners[3], double weights[3]);
