/* One corotational tetrahedron. Its energy is linear elasticity's in the strain S - I, where
 * F = R S, so its force is R J K J^T (R^T x - rest). Four terms go beside that:
 *
 * - Damping is the same energy in the change of strain over the step.
 * - Past yield, the deviatoric stress grows no further, as in a step of von Mises flow.
 * - The trace of the strain is the change of volume only to first order. So a nearly incompressible
 *   material has most of its stiffness on det F instead (Stomakhin et al. 2012).
 * - A linear material is crushed flat by a finite force, so the loss of over half its volume meets
 *   a penalty.
 *
 * Stiffnesses and stresses are times the rest volume. */
#pragma once

#include "gpu/kernels/solid/layout.h"
#include "gpu/kernels/solid/rotation.h"

#define CRUSHED_VOLUME 0.5f

/* Flow meets no stiffness along itself. The Hessian keeps the rest of this share, since the next
 * move may be one of unloading. */
#define FLOW_SOFTENING 0.8f

/* Each matrix has a row for each of b, c and d. */
typedef struct SolidElement {
    RowBlock rest;
    RowBlock gradients; /* of the shape functions */
    Lanes bulk;
    Lanes mu2;
} SolidElement;

INLINE SolidElement solid_element_load(GLOBAL const float *tile)
{
    Lanes zero = lanes_splat(0.0f);
    Lanes cy = tile_load(tile, TETRAHEDRON_CY);
    Lanes3 d = tile_load3(tile, TETRAHEDRON_D);
    Lanes scale = cy * d.z;
    RowBlock j = row_block(tile_load3(tile, TETRAHEDRON_JB), lanes3(zero, d.z, -d.y),
                           lanes3(zero, zero, cy));
    SolidElement element;
    element.rest = row_block(lanes3(tile_load(tile, TETRAHEDRON_BX), zero, zero),
                             lanes3(tile_load(tile, TETRAHEDRON_CX), cy, zero), d);
    element.gradients = matrix_scale(j, 1.0f / scale);
    element.mu2 = tile_load(tile, TETRAHEDRON_MU2) * scale * scale;
    element.bulk =
        tile_load(tile, TETRAHEDRON_LAMBDA) * scale * scale + element.mu2 * (1.0f / 3.0f);
    return element;
}

/* The quads of b, c and d less that of a. */
INLINE RowBlock gather_edges(GLOBAL const int *rows, GLOBAL const float *values)
{
    Lanes3 origin = gather_quads(values, rows).v;
    return row_block(lanes3_sub(gather_quads(values, rows + BIN_ROWS).v, origin),
                     lanes3_sub(gather_quads(values, rows + 2 * BIN_ROWS).v, origin),
                     lanes3_sub(gather_quads(values, rows + 3 * BIN_ROWS).v, origin));
}

INLINE RowBlock gradient_of(const SolidElement *element, RowBlock edges)
{
    return matrix_product(row_block_transpose(edges), element->gradients);
}

typedef struct Distortion {
    RowBlock gradient; /* F */
    RowBlock rotation;
    RowBlock strain;
} Distortion;

INLINE Distortion distortion_of(const SolidElement *element, RowBlock edges)
{
    Distortion made;
    made.gradient = gradient_of(element, edges);
    made.rotation = polar_rotation(made.gradient);
    RowBlock displacements = matrix_sub(matrix_product(edges, made.rotation), element->rest);
    made.strain = matrix_symmetric_part(gradient_of(element, displacements));
    return made;
}

INLINE RowBlock hooke_stress(const SolidElement *element, RowBlock strain)
{
    return matrix_add_diagonal(matrix_scale(matrix_deviator(strain), element->mu2),
                               element->bulk * matrix_trace(strain));
}

/* What a step adds to the elastic material. */
typedef struct Traits {
    Lanes viscosity; /* damping over the step's length */
    Lanes yield;
    Lanes crush;
    Lanes swell;
    RowBlock first_strain;
} Traits;

INLINE Traits traits_load(GLOBAL const float *tile, GLOBAL const float *outset, float rate)
{
    Traits traits;
    traits.viscosity = tile_load(tile, TRAIT_DAMPING) * rate;
    traits.yield = tile_load(tile, TRAIT_YIELD);
    traits.crush = tile_load(tile, TRAIT_CRUSH);
    traits.swell = tile_load(tile, TRAIT_SWELL);
    traits.first_strain = row_symmetric_whole(row_symmetric_load(outset, OUTSET_STRAIN * BIN_ROWS));
    return traits;
}

/* The tension that the swell's stiffness and its damping give at `volume`, which is det F. */
INLINE Lanes swell_stress(const Traits *traits, Lanes volume)
{
    Lanes first = matrix_determinant(matrix_add_diagonal(traits->first_strain, lanes_splat(1.0f)));
    return traits->swell * (volume - 1.0f + traits->viscosity * (volume - first));
}

/* The first Piola stress, turned back by R. The viscous stress is not coaxial with S, so the change
 * of R does work too; without that part, damping would put a torque on the tetrahedron. */
INLINE RowBlock unturned_stress(RowBlock stress, RowBlock strain)
{
    RowBlock sums =
        matrix_add_diagonal(matrix_scale(strain, lanes_splat(-1.0f)), 2.0f + matrix_trace(strain));
    Lanes3 twist =
        row_block_apply(matrix_cofactors(sums), matrix_curl(matrix_product(strain, stress)));
    /* It is 8 at rest, and 0 for a tetrahedron that is crushed to a line. */
    Lanes determinant = at_least(matrix_determinant(sums), 0.1f);
    return matrix_add_cross(stress, lanes3_scale(twist, 1.0f / determinant));
}

/* The stress, and the moduli and directions of a positive semi-definite Hessian. */
typedef struct SolidReaction {
    RowBlock stress; /* first Piola */
    Lanes lambda, mu;
    Lanes twist;     /* what tension sets against a turn */
    RowBlock flow;   /* times the root of the stiffness that is lost along it */
    RowBlock volume; /* its gradient, times the root of the stiffness on it */
} SolidReaction;

INLINE SolidReaction solid_reaction(const SolidElement *element, const Distortion *now,
                                    const Traits *traits)
{
    Lanes zero = lanes_splat(0.0f);
    RowBlock deviator = matrix_deviator(now->strain);
    Lanes norm = lanes_sqrt(at_least(matrix_dot(deviator, deviator), TINY));
    Lanes mu2 = element->mu2 * (lanes_min(norm, traits->yield) / norm);
    RowBlock stress =
        matrix_add_diagonal(matrix_scale(deviator, mu2), element->bulk * matrix_trace(now->strain));
    stress = row_block_add_scaled(
        stress, hooke_stress(element, matrix_sub(now->strain, traits->first_strain)),
        traits->viscosity);

    RowBlock cofactors = matrix_cofactors(now->gradient);
    Lanes volume = lanes3_dot(now->gradient.x, cofactors.x);
    Lanes crushed = at_least(CRUSHED_VOLUME - volume, 0.0f);
    Lanes penalty = lanes_select(lanes_greater(crushed, zero), traits->crush, zero);
    Lanes softening = lanes_select(lanes_greater(norm, traits->yield), FLOW_SOFTENING * mu2, zero);

    SolidReaction made;
    made.stress =
        row_block_add_scaled(matrix_product(now->rotation, unturned_stress(stress, now->strain)),
                             cofactors, swell_stress(traits, volume) - penalty * crushed);
    made.mu = 0.5f * (mu2 + traits->viscosity * element->mu2);
    made.lambda = element->bulk * (1.0f + traits->viscosity) - made.mu * (2.0f / 3.0f);
    /* Exact for a pull along one axis. */
    made.twist =
        at_least(matrix_trace(stress), 0.0f) / at_least(2.0f + matrix_trace(now->strain), 1.0f);
    made.flow = matrix_scale(matrix_product(now->rotation, deviator), lanes_sqrt(softening) / norm);
    made.volume =
        matrix_scale(cofactors, lanes_sqrt(penalty + traits->swell * (1.0f + traits->viscosity)));
    return made;
}

/* A corner's shape function's gradient, as each part of the Hessian sees it. */
typedef struct SolidCorner {
    Lanes3 turned, flow, volume;
} SolidCorner;

INLINE SolidCorner solid_corner(const SolidReaction *reaction, RowBlock rotation, Lanes3 gradient)
{
    SolidCorner made = {row_block_apply(rotation, gradient),
                        row_block_apply(reaction->flow, gradient),
                        row_block_apply(reaction->volume, gradient)};
    return made;
}

INLINE RowBlock solid_coupling(const SolidReaction *reaction, SolidCorner a, SolidCorner b)
{
    Lanes half_twist = 0.5f * reaction->twist;
    RowBlock block =
        row_block_add(matrix_outer(lanes3_scale(a.turned, reaction->lambda), b.turned),
                      matrix_outer(lanes3_scale(b.turned, reaction->mu - half_twist), a.turned));
    block = matrix_sub(row_block_add(block, matrix_outer(a.volume, b.volume)),
                       matrix_outer(a.flow, b.flow));
    return matrix_add_diagonal(block, (reaction->mu + half_twist) * lanes3_dot(a.turned, b.turned));
}

/* The change of max(value, 0)^2, without subtracting the two. */
INLINE Lanes ramp_square_change(Lanes before, Lanes change)
{
    Lanes from = at_least(before, 0.0f);
    Lanes to = at_least(before + change, 0.0f);
    return lanes_select(lanes_greater(from * to, lanes_splat(0.0f)), change, to - from) *
           (from + to);
}

/* The change of strain as F changes by `move`, to a float's precision however small that is. */
INLINE RowBlock solid_strain_change(const Distortion *now, const Distortion *next, RowBlock move)
{
    RowBlock turn = row_block_transpose(matrix_sub(next->rotation, now->rotation));
    RowBlock shortening =
        matrix_scale(matrix_product(turn, row_block_transpose(turn)), lanes_splat(0.5f));
    Lanes3 spin =
        lanes3_scale(matrix_curl(matrix_product(turn, next->rotation)), lanes_splat(0.5f));
    RowBlock of_turn =
        row_block_add(shortening, matrix_product(matrix_add_cross(shortening, spin), next->strain));
    return matrix_symmetric_part(
        row_block_add(matrix_product(row_block_transpose(now->rotation), move), of_turn));
}

/* What yielding takes from the change of the elastic energy. */
INLINE Lanes yield_relief(const SolidElement *element, RowBlock strain, RowBlock change,
                          Lanes yield)
{
    RowBlock from = matrix_deviator(strain);
    RowBlock step = matrix_deviator(change);
    RowBlock to = row_block_add(from, step);
    Lanes norm = lanes_sqrt(matrix_dot(from, from));
    Lanes growth = matrix_dot(step, row_block_add(from, to)) /
                   at_least(norm + lanes_sqrt(matrix_dot(to, to)), TINY);
    return 0.5f * element->mu2 * ramp_square_change(norm - yield, growth);
}

INLINE Lanes volume_energy_change(const Traits *traits, RowBlock f, RowBlock move)
{
    Lanes growth = matrix_dot(matrix_cofactors(f), move) + matrix_dot(matrix_cofactors(move), f) +
                   matrix_determinant(move);
    Lanes volume = matrix_determinant(f);
    return swell_stress(traits, volume + 0.5f * growth) * growth +
           0.5f * traits->crush * ramp_square_change(CRUSHED_VOLUME - volume, -growth);
}

INLINE Lanes solid_energy_change(const SolidElement *element, const Traits *traits, RowBlock edges,
                                 RowBlock moves)
{
    Distortion now = distortion_of(element, edges);
    Distortion next = distortion_of(element, row_block_add(edges, moves));
    RowBlock move = gradient_of(element, moves);
    RowBlock change = solid_strain_change(&now, &next, move);
    RowBlock middle = row_block_add_scaled(now.strain, change, lanes_splat(0.5f));
    RowBlock damped =
        row_block_add_scaled(middle, matrix_sub(middle, traits->first_strain), traits->viscosity);
    return matrix_dot(hooke_stress(element, damped), change) -
           yield_relief(element, now.strain, change, traits->yield) +
           volume_energy_change(traits, now.gradient, move);
}
