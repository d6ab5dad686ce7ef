/* The body of a FollowFunction, compiled once for each instruction set. */
#pragma once

#include <float.h>

#include "contact/vector/follow.h"
#include "gpu/kernels/lanes/lanes_host.h"

/* m: beyond this a coordinate is no position, and its square would overflow a float. */
static const double FARTHEST = 1e12;

typedef struct LaneRange {
    Lanes3 low;
    Lanes3 high;
} LaneRange;

INLINE Quads gather_offsets(const Vec3 *origin, const Vec3 *points, const int *indices)
{
#define GET_OFFSET(lane) offset_between(origin, &points[indices[lane]])
    RETURN_QUADS(GET_OFFSET);
}

INLINE LaneRange range_with(LaneRange range, Lanes3 value)
{
    return (LaneRange){{lanes_min(value.x, range.low.x), lanes_min(value.y, range.low.y),
                        lanes_min(value.z, range.low.z)},
                       {lanes_max(value.x, range.high.x), lanes_max(value.y, range.high.y),
                        lanes_max(value.z, range.high.z)}};
}

INLINE Vec3 placed(Vec3 origin, Quad offset)
{
    return vec3_add(origin, vec3(offset[0], offset[1], offset[2]));
}

INLINE bool follow_end(const Patch *patch, const Vec3 *points, int time, PatchMove *move,
                       PatchChange *change)
{
    const Vec3 *origin = &points[patch->points[0]];
    LaneRange offsets = {0}; /* the first point has none, at any time */
    LaneRange changes = {0};
    Lanes squares = {0};
    float *stored = (float *)move->points.at[time];
    for (int first = 0; first < PATCH_WIDTH; first += LANE_COUNT) {
        Lanes3 offset = gather_offsets(origin, points, patch->points + first).v;
        offsets = range_with(offsets, offset);
        changes = range_with(changes, lanes3_sub(offset, lanes3_load(stored, first, PATCH_WIDTH)));
        squares += lanes3_dot(offset, offset);
        lanes3_store(stored, first, PATCH_WIDTH, offset);
    }
    const float rounding = 2 * FLT_EPSILON;
    Quad low = least_parts(offsets.low) * (1 + rounding);
    Quad high = greatest_parts(offsets.high) * (1 + rounding);
    move->bounds[time] = (Bounds){placed(*origin, low), placed(*origin, high)};

    Quad shift = offset_between(&move->origins[time], origin);
    Quad fall = least_parts(changes.low);
    Quad rise = greatest_parts(changes.high);
    Quad error = make_quad(rounding, rounding, rounding, 0) *
                 (2 * (sum_of_sizes(shift) + sum_of_sizes(high - low + rise - fall)));
    change->middles[time] = shift + (rise + fall) * 0.5F;
    change->radii[time] = (rise - fall) * 0.5F + error;
    move->origins[time] = *origin;
    move->size = time == 0 ? sum_of_sizes(high - low) : move->size + sum_of_sizes(high - low);
    return lanes_sum(squares) + vec3_length_squared(*origin) < square(FARTHEST);
}

static bool follow(const Patch *patch, const Vec3 *const points[2], PatchMove *move,
                   PatchChange *change)
{
    bool starts_finite = follow_end(patch, points[0], 0, move, change);
    return follow_end(patch, points[1], 1, move, change) && starts_finite;
}
