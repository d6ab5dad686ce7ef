/* The closest points of a pair in each lane, and the slab that keeps it apart through a move. It is
 * spatial/closest.c without branches, which neighbouring pairs take at random.
 *
 * A pair's other three points are given from its first, so floats lose no digits to the origin. */
#pragma once

#include "gpu/kernels/lanes/lanes.h"

/* Under this, floats cannot tell two directions from parallel ones. */
#define PARALLEL_IN_FLOATS 1e-10f

typedef struct LanePair {
    Lanes3 at[3];
} LanePair;

typedef struct LaneClosest {
    Lanes weights[4]; /* the first side's sum to 1, the second's to -1 */
    Lanes3 between;   /* from the second side to the first */
} LaneClosest;

/* A NaN, as from a side with no length, gives 0. */
INLINE Lanes as_share(Lanes value)
{
    return lanes_min(lanes_max(value, lanes_splat(0.0f)), lanes_splat(1.0f));
}

INLINE LaneClosest closest_on_sides(const LanePair *pair, const Lanes3 *sides)
{
    Lanes zero = lanes_splat(0.0f);
    LaneClosest closest = {{lanes_splat(1.0f), zero, zero, zero}, lanes3_zero()};
    Lanes least = lanes_splat(INFINITY);
    UNROLLED
    for (int side = 0; side < 3; side++) {
        Lanes share = as_share(-lanes3_dot(pair->at[side], sides[side]) /
                               lanes3_dot(sides[side], sides[side]));
        Lanes3 between = lanes3_sub(lanes3_scale(sides[side], -share), pair->at[side]);
        Lanes length = lanes3_dot(between, between);
        LaneMask nearer = lanes_less(length, least);
        least = lanes_min(length, least);
        closest.between = lanes3_select(nearer, between, closest.between);
        Lanes weights[3] = {share - 1.0f, -share, zero};
        UNROLLED
        for (int turn = 0; turn < 3; turn++) {
            int corner = 1 + (side + turn) % 3;
            closest.weights[corner] = lanes_select(nearer, weights[turn], closest.weights[corner]);
        }
    }
    return closest;
}

INLINE LaneClosest closest_point_face(const LanePair *pair)
{
    const Lanes3 *corners = pair->at;
    Lanes3 sides[3] = {lanes3_sub(corners[1], corners[0]), lanes3_sub(corners[2], corners[1]),
                       lanes3_sub(corners[0], corners[2])};
    LaneClosest closest = closest_on_sides(pair, sides);
    Lanes3 across = lanes3_cross(sides[2], sides[0]);
    Lanes size = lanes3_dot(across, across);
    Lanes inside[3]; /* each corner's weight, times the size */
    inside[2] = lanes3_dot(across, lanes3_cross(corners[0], sides[0]));
    inside[1] = lanes3_dot(across, lanes3_cross(corners[0], sides[2]));
    inside[0] = size - inside[1] - inside[2];
    Lanes least_size =
        PARALLEL_IN_FLOATS * lanes3_dot(sides[2], sides[2]) * lanes3_dot(sides[0], sides[0]);
    Lanes least_inside = lanes_min(inside[0], lanes_min(inside[1], inside[2]));
    LaneMask over = mask_and(lanes_greater(size, least_size + 1e-36f),
                             mask_not(lanes_less(least_inside, lanes_splat(0.0f))));
    Lanes scale = -1.0f / size;
    UNROLLED
    for (int corner = 0; corner < 3; corner++) {
        closest.weights[1 + corner] =
            lanes_select(over, inside[corner] * scale, closest.weights[1 + corner]);
    }
    closest.between = lanes3_select(
        over, lanes3_scale(across, lanes3_dot(across, corners[0]) * scale), closest.between);
    return closest;
}

INLINE LaneClosest closest_edge_edge(const LanePair *pair)
{
    Lanes3 first = pair->at[0];
    Lanes3 offset = pair->at[1];
    Lanes3 second = lanes3_sub(pair->at[2], offset);
    Lanes3 across = lanes3_cross(first, second);
    Lanes size = lanes3_dot(across, across);
    Lanes first_length = lanes3_dot(first, first); /* squared, as is the next */
    Lanes second_length = lanes3_dot(second, second);
    Lanes onto_first[2] = {as_share(lanes3_dot(offset, first) / first_length),
                           as_share(lanes3_dot(pair->at[2], first) / first_length)};
    Lanes on_first =
        lanes_select(lanes_greater(size, PARALLEL_IN_FLOATS * first_length * second_length),
                     as_share(lanes3_dot(lanes3_cross(offset, second), across) / size),
                     (onto_first[0] + onto_first[1]) * 0.5f);
    Lanes on_second = as_share(
        lanes3_dot(lanes3_sub(lanes3_scale(first, on_first), offset), second) / second_length);
    on_first = lanes_select(lanes_greater(on_second, lanes_splat(0.0f)), on_first, onto_first[0]);
    on_first = lanes_select(lanes_less(on_second, lanes_splat(1.0f)), on_first, onto_first[1]);
    LaneClosest closest = {
        {1.0f - on_first, on_first, on_second - 1.0f, -on_second},
        lanes3_sub(lanes3_scale(first, on_first), lanes3_add_scaled(offset, second, on_second))};
    return closest;
}

/* The width of the empty slab between the sides, along a normal no longer than 1. It bounds their
 * distance from below whatever the normal is, and changes no faster than linearly in a move. */
INLINE Lanes slab_width(const LanePair *pair, bool is_point_face, Lanes3 normal)
{
    Lanes second = lanes3_dot(normal, pair->at[0]);
    Lanes far_side = lanes_max(lanes3_dot(normal, pair->at[1]), lanes3_dot(normal, pair->at[2]));
    return is_point_face ? -lanes_max(second, far_side)
                         : lanes_min(second, lanes_splat(0.0f)) - far_side;
}

/* Squared: how far its farthest point is from the first. */
INLINE Lanes pair_span(const LanePair *pair)
{
    return lanes_max(
        lanes3_dot(pair->at[0], pair->at[0]),
        lanes_max(lanes3_dot(pair->at[1], pair->at[1]), lanes3_dot(pair->at[2], pair->at[2])));
}
