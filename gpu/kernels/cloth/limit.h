/* The barrier that holds a face's principal strains under `strain_limit`.
 *
 * It acts in a narrow band below the limit. With a share x of that used, its stress is
 * (1 / (1 - x)^2 - 1) / 2. Newton's iterates may pass the limit, where that has no value. So, as in
 * contact/barrier.h, each face estimates its stress, and meets a ramp through the point at
 * which the barrier gives that. Where the estimate and the strain agree, the barrier holds exactly.
 *
 * Strains here are in bands from its start, and stiffnesses in that with which it starts. */
#pragma once

#include "gpu/kernels/cloth/stencil.h"

/* A ramp is no steeper than this, which keeps the solve quick, unless it would then be longer than
 * the second. Neither changes the answer. */
#define STEEPEST_RAMP 128.0f
#define LONGEST_RAMP 0.25f
/* Several hundred times what the fabric bears at a strain of 5%. No cloth is so strong, so only
 * pins or colliders that ask the impossible reach it. */
#define MOST_LIMIT_STRESS 1e4f
/* Past this share, a strain alone is too rough to tell the stress. */
#define ROUGH_SHARE 0.8f

/* Lays the ramp anew, from the stress that it gives at the larger principal strain. A face with no
 * ramp yet has only that strain to go by. */
INLINE void limit_follow(GLOBAL const float *membrane, GLOBAL float *start, Lanes strain)
{
    Lanes band = tile_load(membrane, MEMBRANE_LIMIT_BAND);
    Lanes unit = tile_load(membrane, MEMBRANE_LIMIT_STIFFNESS);
    Lanes first = tile_load(membrane, MEMBRANE_LIMIT_ONSET);
    Lanes share = at_least(strain - first, 0.0f) / at_least(band, TINY);
    Lanes room = 1.0f - lanes_min(share, lanes_splat(ROUGH_SHARE));
    Lanes on_ramp = tile_load(start, START_RAMP_STIFFNESS) *
                    (strain - tile_load(start, START_RAMP_ONSET)) / at_least(unit * band, TINY);
    Lanes stress =
        lanes_min(lanes_max(on_ramp, 0.5f / (room * room) - 0.5f), lanes_splat(MOST_LIMIT_STRESS));
    Lanes nearness = lanes_sqrt(1.0f + 2.0f * stress);
    Lanes steepness = lanes_min(nearness * nearness * nearness,
                                at_least(stress * (1.0f / LONGEST_RAMP), STEEPEST_RAMP));
    Lanes onset = 1.0f - 1.0f / nearness - stress / steepness;
    tile_store(start, START_RAMP_ONSET, first + onset * band);
    tile_store(start, START_RAMP_STIFFNESS, unit * steepness);
}
