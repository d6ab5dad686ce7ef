/* A triangle's stretch: orthotropic plane stress on Green strain, viscous damping on the change of
 * that strain over the step, and penalties on principal strains that are too large or too small.
 *
 * A strain is a Lanes3 of warp, weft and twice the shear; a stress is of warp, weft and shear.
 * `viscosity` is the damping time over the step's length. */
#pragma once

#include "gpu/kernels/cloth/limit.h"

/* The columns of the deformation gradient. */
typedef struct Deformation {
    Lanes3 warp, weft;
} Deformation;

/* The gradient of a corner's shape function, in rest space. */
typedef struct Slope {
    Lanes warp, weft;
} Slope;

INLINE Slope slope_of(GLOBAL const float *membrane, int corner)
{
    Slope one = {tile_load(membrane, MEMBRANE_GRADIENTS),
                 tile_load(membrane, MEMBRANE_GRADIENTS + 1)};
    Slope two = {tile_load(membrane, MEMBRANE_GRADIENTS + 2),
                 tile_load(membrane, MEMBRANE_GRADIENTS + 3)};
    Slope zero = {-one.warp - two.warp, -one.weft - two.weft};
    if (corner == 0) {
        return zero;
    }
    if (corner == 1) {
        return one;
    }
    return two;
}

INLINE Lanes3 blend(Lanes3 a, Lanes a_weight, Lanes3 b, Lanes b_weight)
{
    return lanes3_add_scaled(lanes3_scale(a, a_weight), b, b_weight);
}

INLINE Deformation deformation_of(GLOBAL const float *membrane, const Stencil *stencil)
{
    Slope one = slope_of(membrane, 1);
    Slope two = slope_of(membrane, 2);
    Deformation result = {blend(stencil->at[1], one.warp, stencil->at[2], two.warp),
                          blend(stencil->at[1], one.weft, stencil->at[2], two.weft)};
    return result;
}

INLINE Lanes3 strain_of(Deformation f)
{
    return lanes3((lanes3_dot(f.warp, f.warp) - 1.0f) * 0.5f,
                  (lanes3_dot(f.weft, f.weft) - 1.0f) * 0.5f, lanes3_dot(f.warp, f.weft));
}

/* Found without subtracting two strains, whose rounding would swamp a small change. */
INLINE Lanes3 strain_change(Deformation f, Deformation change)
{
    Lanes3 warp = lanes3_add_scaled(f.warp, change.warp, lanes_splat(0.5f));
    Lanes3 weft = lanes3_add_scaled(f.weft, change.weft, lanes_splat(0.5f));
    return lanes3(lanes3_dot(warp, change.warp), lanes3_dot(weft, change.weft),
                  lanes3_dot(warp, change.weft) + lanes3_dot(weft, change.warp));
}

INLINE Lanes3 elastic_stress(GLOBAL const float *membrane, Lanes3 strain)
{
    Lanes coupling = tile_load(membrane, MEMBRANE_CROSS);
    return lanes3(tile_load(membrane, MEMBRANE_WARP) * strain.x + coupling * strain.y,
                  tile_load(membrane, MEMBRANE_WEFT) * strain.y + coupling * strain.x,
                  tile_load(membrane, MEMBRANE_SHEAR) * strain.z);
}

INLINE Lanes3 damped_stress(GLOBAL const float *membrane, GLOBAL const float *start, Lanes3 strain,
                            Lanes viscosity)
{
    Lanes3 change = lanes3_sub(strain, tile_load3(start, START_STRAIN));
    return elastic_stress(membrane, lanes3_add_scaled(strain, change, viscosity));
}

/* A symmetric 2x2 tensor as mean +- radius, the larger along half the angle of (cosine, sine). */
typedef struct Principal {
    Lanes mean, radius, cosine, sine;
} Principal;

INLINE Principal principal_of(Lanes xx, Lanes yy, Lanes xy)
{
    Lanes difference = (xx - yy) * 0.5f;
    Lanes radius = lanes_sqrt(at_least(difference * difference + xy * xy, TINY));
    Lanes inverse = 1.0f / radius;
    Principal result = {(xx + yy) * 0.5f, radius, difference * inverse, xy * inverse};
    return result;
}

/* The tensor with the same axes and other principal values, as a stress. */
INLINE Lanes3 along_axes(Principal axes, Lanes first, Lanes second)
{
    Lanes mean = (first + second) * 0.5f;
    Lanes radius = (first - second) * 0.5f;
    return lanes3(mean + radius * axes.cosine, mean - radius * axes.cosine, radius * axes.sine);
}

/* Green strain softens under compression, until a crushed face has no force left to recover with.
 * So past this strain, 16% shorter, the yarns jam: the face is this many times stiffer. */
#define JAMMING_STRAIN (-0.15f)
#define JAMMING_STIFFNESS 30.0f

/* A principal strain's penalty: how far it is up the limit's ramp or past jamming, and how stiffly.
 */
typedef struct Penalty {
    Lanes excess, stiffness;
} Penalty;

INLINE Penalty penalty_of(GLOBAL const float *membrane, GLOBAL const float *start, Lanes principal)
{
    Lanes zero = lanes_splat(0.0f);
    Lanes over = at_least(principal - tile_load(start, START_RAMP_ONSET), 0.0f);
    Lanes under = lanes_min(principal - JAMMING_STRAIN, zero);
    Lanes jammed = JAMMING_STIFFNESS * lanes_min(tile_load(membrane, MEMBRANE_WARP),
                                                 tile_load(membrane, MEMBRANE_WEFT));
    Lanes limited =
        lanes_select(lanes_greater(over, zero), tile_load(start, START_RAMP_STIFFNESS), zero);
    Penalty penalty = {over + under, lanes_select(lanes_less(under, zero), jammed, limited)};
    return penalty;
}

INLINE Principal principal_strains(Lanes3 strain)
{
    return principal_of(strain.x, strain.y, strain.z * 0.5f);
}

INLINE Lanes largest_strain(Lanes3 strain)
{
    Principal axes = principal_strains(strain);
    return axes.mean + axes.radius;
}

typedef struct Penalties {
    Principal axes;
    Penalty first, second;
} Penalties;

INLINE Penalties penalties_of(GLOBAL const float *membrane, GLOBAL const float *start,
                              Lanes3 strain)
{
    Principal axes = principal_strains(strain);
    Penalties penalties = {axes, penalty_of(membrane, start, axes.mean + axes.radius),
                           penalty_of(membrane, start, axes.mean - axes.radius)};
    return penalties;
}

INLINE Lanes penalty_change(Penalty before, Penalty after)
{
    return (after.stiffness * after.excess * after.excess -
            before.stiffness * before.excess * before.excess) *
           0.5f;
}

INLINE Lanes stretch_energy_change(GLOBAL const float *membrane, GLOBAL const float *start,
                                   Deformation f, Deformation change, Lanes viscosity)
{
    Lanes3 strain = strain_of(f);
    Lanes3 step = strain_change(f, change);
    Lanes3 mean_stress =
        lanes3_add_scaled(damped_stress(membrane, start, strain, viscosity),
                          elastic_stress(membrane, step), (1.0f + viscosity) * 0.5f);
    Penalties before = penalties_of(membrane, start, strain);
    Penalties after = penalties_of(membrane, start, lanes3_add(strain, step));
    return lanes3_dot(mean_stress, step) + penalty_change(before.first, after.first) +
           penalty_change(before.second, after.second);
}

/* A stress, and its derivative by strain. */
typedef struct Reaction {
    Lanes3 stress;
    RowBlock stiffness;
} Reaction;

INLINE Reaction add_penalties(Reaction reaction, Penalties penalties)
{
    Lanes zero = lanes_splat(0.0f);
    Lanes one = lanes_splat(1.0f);
    Principal axes = penalties.axes;
    Lanes3 first = along_axes(axes, one, zero);
    Lanes3 second = along_axes(axes, zero, one);
    Lanes3 turn = lanes3(-axes.sine, axes.sine, axes.cosine);
    Lanes first_stress = penalties.first.stiffness * penalties.first.excess;
    Lanes second_stress = penalties.second.stiffness * penalties.second.excess;
    Lanes turning =
        lanes_min((first_stress - second_stress) / (4.0f * axes.radius),
                  0.5f * lanes_max(penalties.first.stiffness, penalties.second.stiffness));
    reaction.stress = lanes3_add(reaction.stress, along_axes(axes, first_stress, second_stress));
    reaction.stiffness = row_block_add_outer(reaction.stiffness,
                                             lanes3_scale(first, penalties.first.stiffness), first);
    reaction.stiffness = row_block_add_outer(
        reaction.stiffness, lanes3_scale(second, penalties.second.stiffness), second);
    reaction.stiffness = row_block_add_outer(reaction.stiffness, lanes3_scale(turn, turning), turn);
    return reaction;
}

INLINE Reaction reaction_of(GLOBAL const float *membrane, GLOBAL const float *start, Lanes3 strain,
                            Lanes viscosity)
{
    Lanes zero = lanes_splat(0.0f);
    Lanes scale = 1.0f + viscosity;
    Reaction reaction = {damped_stress(membrane, start, strain, viscosity),
                         {elastic_stress(membrane, lanes3(scale, zero, zero)),
                          elastic_stress(membrane, lanes3(zero, scale, zero)),
                          elastic_stress(membrane, lanes3(zero, zero, scale))}};
    Penalties penalties = penalties_of(membrane, start, strain);
    if (mask_any(lanes_greater(penalties.first.stiffness + penalties.second.stiffness, zero))) {
        reaction = add_penalties(reaction, penalties);
    }
    return reaction;
}

/* The derivative of each of the three strains by a corner's position. */
INLINE RowBlock strain_gradient(Deformation f, Slope slope)
{
    RowBlock gradient = {lanes3_scale(f.warp, slope.warp), lanes3_scale(f.weft, slope.weft),
                         blend(f.warp, slope.weft, f.weft, slope.warp)};
    return gradient;
}

/* Adds each corner's force, and sets the block that couples it to the next corner. Compression's
 * part of the stress term is dropped, which leaves the Hessian positive semi-definite. */
INLINE void stretch_linearise(GLOBAL const float *membrane, GLOBAL const float *start,
                              const Stencil *stencil, Lanes viscosity, Stencil *forces,
                              RowBlock *blocks)
{
    Deformation f = deformation_of(membrane, stencil);
    Reaction reaction = reaction_of(membrane, start, strain_of(f), viscosity);
    Principal axes = principal_of(reaction.stress.x, reaction.stress.y, reaction.stress.z);
    Lanes3 tension = along_axes(axes, at_least(axes.mean + axes.radius, 0.0f),
                                at_least(axes.mean - axes.radius, 0.0f));
    UNROLLED
    for (int corner = 0; corner < 3; corner++) {
        Slope own = slope_of(membrane, corner);
        Slope next = slope_of(membrane, (corner + 1) % 3);
        RowBlock left = strain_gradient(f, own);
        RowBlock right = strain_gradient(f, next);
        forces->at[corner] = lanes3_sub(forces->at[corner], row_block_mix(left, reaction.stress));
        RowBlock block =
            row_block_diagonal(own.warp * (tension.x * next.warp + tension.z * next.weft) +
                               own.weft * (tension.z * next.warp + tension.y * next.weft));
        block = row_block_add_outer(block, left.x, row_block_mix(right, reaction.stiffness.x));
        block = row_block_add_outer(block, left.y, row_block_mix(right, reaction.stiffness.y));
        blocks[corner] =
            row_block_add_outer(block, left.z, row_block_mix(right, reaction.stiffness.z));
    }
}
