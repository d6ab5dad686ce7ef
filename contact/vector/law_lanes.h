/* The bodies of a SetFunction and an UpdateFunction, compiled once for each instruction set. */
#pragma once

#include "gpu/kernels/contact/barrier.h"

static void set_tile(const float *pairs, bool is_carried, float least_give, float *constraints)
{
    for (int first = 0; first < BIN_ROWS; first += LANE_COUNT) {
        constraint_set(pairs + first, is_carried, least_give, constraints + first);
    }
}

static void update_tile(const float *moves, float step_size, float *constraints)
{
    for (int first = 0; first < BIN_ROWS; first += LANE_COUNT) {
        constraint_follow(tile_load3(moves + first, 0), step_size, constraints + first);
    }
}
