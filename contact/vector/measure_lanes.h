/* The body of a MeasureFunction, compiled once for each instruction set. */
#pragma once

#include <float.h>

#include "contact/vector/measure.h"
#include "gpu/kernels/contact/closest.h"
#include "gpu/kernels/lanes/lanes_host.h"

/* Bounds the rounding of a slab's width or a distance, as a share of the pair's span. */
static const float SPAN_ROUNDING = 16 * FLT_EPSILON;

INLINE Quads gather_point(const Vec3 *points, const int (*pairs)[4], int point)
{
#define GET_POINT(lane) offset_between(&points[pairs[lane][0]], &points[pairs[lane][point]])
    RETURN_QUADS(GET_POINT);
}

INLINE LanePair gather_pairs(const Vec3 *points, const PairQueue *queue, int first)
{
    const int(*pairs)[4] = queue->points + first;
    return (LanePair){{gather_point(points, pairs, 1).v, gather_point(points, pairs, 2).v,
                       gather_point(points, pairs, 3).v}};
}

INLINE void measure_lanes(PairKind kind, const Vec3 *from, const Vec3 *to, PairQueue *queue,
                          int first)
{
    bool is_point_face = kind == PAIR_POINT_FACE;
    LanePair end = gather_pairs(to, queue, first);
    LaneClosest closest = is_point_face ? closest_point_face(&end) : closest_edge_edge(&end);
    Lanes distance = lanes_sqrt(lanes3_dot(closest.between, closest.between));
    Lanes3 normal = lanes3_scale(closest.between, 1 / lanes_max(distance, lanes_splat(1e-18F)));
    UNROLLED
    for (int point = 0; point < 4; point++) {
        lanes_store(queue->weights[point], first, closest.weights[point]);
    }
    lanes3_store(queue->normals[0], first, QUEUE_PAIRS, normal);
    lanes_store(queue->distances, first, distance);

    Lanes end_width = slab_width(&end, is_point_face, normal);
    Lanes end_rounding = SPAN_ROUNDING * lanes_sqrt(pair_span(&end));
    lanes_store(queue->errors, first, lanes_max(end_rounding, distance - end_width));
    LanePair start = gather_pairs(from, queue, first);
    Lanes start_width = slab_width(&start, is_point_face, normal);
    Lanes start_rounding = SPAN_ROUNDING * lanes_sqrt(pair_span(&start));
    lanes_store(queue->least, first,
                lanes_min(start_width - start_rounding, end_width - end_rounding));
}

static void measure(PairKind kind, const Vec3 *from, const Vec3 *to, PairQueue *queue)
{
    for (int spare = queue->count; spare % LANE_COUNT != 0; spare++) {
        memcpy(queue->points[spare], queue->points[0], sizeof queue->points[0]);
    }
    for (int first = 0; first < queue->count; first += LANE_COUNT) {
        measure_lanes(kind, from, to, queue, first);
    }
}
