/* The body of an ApartFunction, compiled once for each instruction set.
 *
 * A few steps of Gilbert's algorithm (1966) look for a slab between two patches' convex hulls. It
 * keeps its direction through the move, so if it parts them at both ends, it does all the way. */
#pragma once

#include "contact/vector/cull_lanes.h"

enum {
    /* These part four in five of the patches that the filter would find no pair between. */
    MOST_GILBERT_STEPS = 4
};

/* By side and time: the own patch's points along a way, and the other's against it. */
typedef struct Heights {
    alignas(64) float of[2][2][PATCH_WIDTH];
} Heights;

/* Gives the greatest of each of the four, in that order. */
INLINE Quad find_heights(const PatchPoints *const points[2], Quad way, Heights *heights)
{
    Lanes most[2][2];
    for (int first = 0; first < PATCH_WIDTH; first += LANE_COUNT) {
#pragma GCC unroll 4
        for (int part = 0; part < 4; part++) {
            Quad own = part / 2 ? -way : way;
            Lanes height =
                lanes3_dot(lanes3_load(points[part / 2]->at[part % 2][0], first, PATCH_WIDTH),
                           lanes3_splat(own[0], own[1], own[2]));
            lanes_store(heights->of[part / 2][part % 2], first, height);
            most[part / 2][part % 2] = first ? lanes_max(most[part / 2][part % 2], height) : height;
        }
    }
    return greatest_of_each(quads(lanes3(most[0][0], most[0][1], most[1][0]), most[1][1]));
}

INLINE Quad highest_point(const float at[3][PATCH_WIDTH], const float *heights, float most)
{
    uint32_t lower = 0;
    for (int first = 0; first < PATCH_WIDTH; first += LANE_COUNT) {
        lower |= sign_bits(lanes_bits(lanes_load(heights, first) - most)) << first;
    }
    int place = __builtin_ctz(~lower) % PATCH_WIDTH;
    return make_quad(at[0][place], at[1][place], at[2][place], 0);
}

INLINE float quad_dot(Quad a, Quad b)
{
    Quad parts = a * b;
    return parts[0] + parts[1] + parts[2];
}

static double apart(const PatchMove *own, const PatchMove *other, double enough)
{
    alignas(64) PatchPoints other_points;
    float size = load_points(own, other, &other_points) + own->size + other->size;
    const PatchPoints *const points[2] = {&own->points, &other_points};
    Quad way = (offset_between(&own->bounds[1].low, &other->bounds[1].low) +
                offset_between(&own->bounds[1].high, &other->bounds[1].high)) *
               0.5F;
    for (int step = 0; step < MOST_GILBERT_STEPS; step++) {
        Heights heights;
        Quad most = find_heights(points, way, &heights);
        float overlaps[2] = {most[0] + most[2], most[1] + most[3]};
        int time = overlaps[1] > overlaps[0];
        double length = sqrtf(quad_dot(way, way));
        double width = -overlaps[time] - ROUNDING * size * length;
        if (width > enough * length && length > ROUNDING * size) {
            return width / length;
        }
        Quad towards = highest_point(other_points.at[time], heights.of[1][time], most[2 + time]) -
                       highest_point(own->points.at[time], heights.of[0][time], most[time]) - way;
        float share = -quad_dot(way, towards) / (quad_dot(towards, towards) + 1e-30F);
        way += towards * (share < 1 ? share : 1);
    }
    return 0;
}
