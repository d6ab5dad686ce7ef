/* A step as contact sees it: every point going in a straight line. */
#pragma once

#include "cloth/contact/search/crossings.h"
#include "cloth/energy.h"

/* Points are the Sweeper's: nodes, then colliders. */
typedef struct Move {
    const Vec3 *from; /* free of crossings */
    Vec3 *to;
    const NodeLoad *loads; /* by node */
    int node_count;
} Move;

/* Whether forces move the point: pins and colliders are driven. */
static inline bool point_is_free(const Move *move, int point)
{
    return point >= 0 && point < move->node_count && move->loads[point].inertia > 0;
}

/* 0 for a corner of the touch's first side, whose weights are positive; else 1. */
static inline int touch_side_of(const Touch *touch, int corner)
{
    return corner >= touch_first_side(touch);
}

/* The way that a touch pushes one of its sides. */
static inline Vec3 touch_push_on(const Touch *touch, int side)
{
    return vec3_scale(touch->normal, side == 0 ? 1 : -1);
}

/* The closest point of one side, at these positions. */
static inline Vec3 touch_place(const Touch *touch, int side, const Vec3 *points)
{
    Vec3 place = {0};
    for (int corner = 0; corner < 4; corner++) {
        if (touch_side_of(touch, corner) == side) {
            double weight = side == 0 ? touch->weights[corner] : -touch->weights[corner];
            place = vec3_add_scaled(place, points[touch->points[corner]], weight);
        }
    }
    return place;
}

/* What keeps one side of a touch from being pushed away. */
typedef enum Support {
    SUPPORT_NONE,
    SUPPORT_PIN, /* pins have most of its weight */
    SUPPORT_COLLIDER,
} Support;

static inline Support touch_support(const Touch *touch, const Move *move, int side)
{
    if (touch->points[side == 0 ? 0 : 3] >= move->node_count) {
        return SUPPORT_COLLIDER;
    }
    double pinned = 0;
    for (int corner = 0; corner < 4; corner++) {
        if (touch_side_of(touch, corner) == side && !point_is_free(move, touch->points[corner])) {
            pinned += fabs(touch->weights[corner]);
        }
    }
    return pinned > 0.5 ? SUPPORT_PIN : SUPPORT_NONE;
}

static inline bool touch_is_blocked(const Touch *touch)
{
    return touch->free_share < 1;
}

/* From a touch's negative side to its positive side, at these positions. */
static inline Vec3 touch_offset(const Touch *touch, const Vec3 *points)
{
    Vec3 origin = points[touch->points[0]];
    Vec3 offset = {0};
    for (int corner = 1; corner < 4; corner++) {
        if (touch->points[corner] >= 0) {
            offset = vec3_add_scaled(offset, vec3_sub(points[touch->points[corner]], origin),
                                     touch->weights[corner]);
        }
    }
    return offset;
}

static inline double touch_separation(const Touch *touch, const Vec3 *points)
{
    return vec3_dot(touch->normal, touch_offset(touch, points));
}

/* m/N: how far a force parts the pair against inertia alone; 0 if nothing in it is free. */
static inline double touch_mobility(const Touch *touch, const Move *move)
{
    double mobility = 0;
    for (int corner = 0; corner < 4; corner++) {
        if (point_is_free(move, touch->points[corner])) {
            mobility += square(touch->weights[corner]) / move->loads[touch->points[corner]].inertia;
        }
    }
    return mobility;
}

/* Raises the pair's separation in `values`, positions or velocities, by moving its free nodes as an
 * impulse would. A node with next to no weight in the pair is not thrown far for it. */
static inline void touch_part(const Touch *touch, const Move *move, double amount, Vec3 *values)
{
    double mobility = touch_mobility(touch, move);
    const double most_leverage = 4;
    double farthest = most_leverage * fabs(amount);
    for (int corner = 0; corner < 4 && mobility > 0; corner++) {
        int point = touch->points[corner];
        if (point_is_free(move, point)) {
            double own = amount * touch->weights[corner] / (move->loads[point].inertia * mobility);
            values[point] =
                vec3_add_scaled(values[point], touch->normal, clamped(own, -farthest, farthest));
        }
    }
}
