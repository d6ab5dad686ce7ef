#include "gpu/kernels/cloth/bending.h"
#include "gpu/kernels/cloth/stretch.h"

KERNEL(cloth_start)
{
    PREFETCH_FIELDS(stencils, STENCIL_FIELDS, 0, STENCIL_NODES);
    PREFETCH_TILE(membranes, MEMBRANE_FIELDS);
    PREFETCH_FIELDS(bendings, BENDING_FIELDS, BENDING_REST_COSINE, BENDING_RIPPLE);
    PREFETCH_TILE(starts, START_FIELDS);
    GLOBAL const int *rows = TILE_OF(stencils, STENCIL_FIELDS);
    GLOBAL float *start = TILE_OF(starts, START_FIELDS);
    Stencil stencil = stencil_zero();
    stencil_add(&stencil, rows, coarse_positions, 1.0f);
    stencil_add(&stencil, rows, fine_positions, 1.0f);
    UNROLLED
    for (int node = 1; node < STENCIL_NODES; node++) {
        tile_store3(start, START_OFFSETS + 3 * (node - 1), stencil.at[node]);
    }
    GLOBAL const float *membrane = TILE_OF(membranes, MEMBRANE_FIELDS);
    Lanes3 strain = strain_of(deformation_of(membrane, &stencil));
    tile_store3(start, START_STRAIN, strain);
    if (is_first) {
        tile_store3(TILE_OF(free_angles, SIDE_FIELDS), 0, lanes3_zero());
        tile_store(start, START_RAMP_ONSET, lanes_splat(0.0f));
        tile_store(start, START_RAMP_STIFFNESS, lanes_splat(0.0f));
    }
    limit_follow(membrane, start, largest_strain(strain));
    bending_start(TILE_OF(bendings, BENDING_FIELDS), &stencil, start);
}

KERNEL(cloth_follow)
{
    GLOBAL const float *membrane = TILE_OF(membranes, MEMBRANE_FIELDS);
    GLOBAL float *start = TILE_OF(starts, START_FIELDS);
    Stencil stencil = stencil_now(TILE_OF(stencils, STENCIL_FIELDS), start, shifts);
    limit_follow(membrane, start, largest_strain(strain_of(deformation_of(membrane, &stencil))));
}

KERNEL(cloth_angles)
{
    PREFETCH_FIELDS(stencils, STENCIL_FIELDS, 0, STENCIL_NODES);
    PREFETCH_FIELDS(membranes, MEMBRANE_FIELDS, MEMBRANE_DAMPING, MEMBRANE_FIELDS);
    PREFETCH_FIELDS(bendings, BENDING_FIELDS, 0, BENDING_GIVE);
    PREFETCH_FIELDS(starts, START_FIELDS, 0, START_RAMP_ONSET);
    GLOBAL const float *bending = TILE_OF(bendings, BENDING_FIELDS);
    GLOBAL const float *start = TILE_OF(starts, START_FIELDS);
    Lanes viscosity = tile_load(TILE_OF(membranes, MEMBRANE_FIELDS), MEMBRANE_DAMPING) * rate;
    Stencil stencil = stencil_now(TILE_OF(stencils, STENCIL_FIELDS), start, shifts);
    Lanes3 turned = step_turns(start, &stencil);
    Lanes3 bent = damped_angles(start, turned, viscosity);
    Lanes3 tilts =
        lanes3_add(tilts_of(bending, bent), tile_load3(TILE_OF(free_angles, SIDE_FIELDS), 0));
    tile_store3(TILE_OF(turns, SIDE_FIELDS), 0, turned);
    tile_store3(TILE_OF(moments, SIDE_FIELDS), 0, moments_of(bending, tilts));
}

/* Each face keeps its own copy of an edge's free angle. The two see opposite differences of moment,
 * so they stay exact opposites. */
KERNEL(cloth_relax)
{
    PREFETCH_FIELDS(stencils, STENCIL_FIELDS, STENCIL_ACROSS, STENCIL_FIELDS);
    PREFETCH_FIELDS(bendings, BENDING_FIELDS, 0, BENDING_SHARE);
    PREFETCH_FIELDS(bendings, BENDING_FIELDS, BENDING_GIVE, BENDING_HINGE);
    GLOBAL const float *bending = TILE_OF(bendings, BENDING_FIELDS);
    Lanes3 others = sides_across(TILE_OF(stencils, STENCIL_FIELDS), moments);
    Lanes3 own = tile_load3(TILE_OF(moments, SIDE_FIELDS), 0);
    Lanes3 imbalance = lanes3_sub(others, own);
    Lanes3 nudge =
        lanes3_scale(times_each(imbalance, tile_load3(bending, BENDING_GIVE)), lanes_splat(gain));
    if (carry > 0.0f) {
        nudge = lanes3_add_scaled(nudge, tile_load3(TILE_OF(nudges, SIDE_FIELDS), 0),
                                  lanes_splat(carry));
    }
    Lanes3 relaxed = lanes3_add(tile_load3(TILE_OF(free_angles, SIDE_FIELDS), 0), nudge);
    tile_store3(TILE_OF(nudges, SIDE_FIELDS), 0, nudge);
    tile_store3(TILE_OF(free_angles, SIDE_FIELDS), 0, relaxed);
    tile_store3(TILE_OF(new_moments, SIDE_FIELDS), 0, lanes3_add(own, moments_of(bending, nudge)));
}

KERNEL(cloth_faces)
{
    PREFETCH_TILE(stencils, STENCIL_FIELDS);
    PREFETCH_TILE(membranes, MEMBRANE_FIELDS);
    PREFETCH_TILE(bendings, BENDING_FIELDS);
    PREFETCH_TILE(starts, START_FIELDS);
    GLOBAL const float *membrane = TILE_OF(membranes, MEMBRANE_FIELDS);
    GLOBAL const float *start = TILE_OF(starts, START_FIELDS);
    Lanes viscosity = tile_load(membrane, MEMBRANE_DAMPING) * rate;
    Stencil stencil = stencil_now(TILE_OF(stencils, STENCIL_FIELDS), start, shifts);
    Stencil forces = stencil_zero();
    RowBlock couplings[SIDE_FIELDS];
    PREFETCH_TILE(blocks, SIDE_FIELDS * BLOCK_VALUES);
    stretch_linearise(membrane, start, &stencil, viscosity, &forces, couplings);
    GLOBAL const float *bending = TILE_OF(bendings, BENDING_FIELDS);
    Lanes3 others = sides_across(TILE_OF(stencils, STENCIL_FIELDS), moments);
    Lanes3 excess = lanes3_sub(tile_load3(TILE_OF(moments, SIDE_FIELDS), 0), others);
    Lanes3 shared = lanes3_add(others, tilts_of(bending, excess));
    PREFETCH_TILE(dyads, SIDE_FIELDS * QUAD_FIELDS);
    PREFETCH_TILE(face_forces, QUAD_FIELDS * FACE_CORNERS);
    Lanes edge_moments[3] = {shared.x, shared.y, shared.z};
    Lanes viscosities[3] = {viscosity, viscosity, viscosity};
    if (has_edge_dampings) {
        UNROLLED
        for (int side = 0; side < 3; side++) {
            viscosities[side] = tile_load(TILE_OF(edge_dampings, SIDE_FIELDS), side) * rate;
        }
    }
    Quads wings[SIDE_FIELDS];
    bending_linearise(bending, edge_moments, TILE_OF(turns, SIDE_FIELDS), &stencil, viscosities,
                      rate, &forces, couplings, wings);

    Lanes zero = lanes_splat(0.0f);
    UNROLLED
    for (int corner = 0; corner < FACE_CORNERS; corner++) {
        store_quads(face_forces, TILE_INDEX(item * LANE_COUNT, corner, FACE_CORNERS), 1,
                    quads(forces.at[corner], zero));
    }
    UNROLLED
    for (int side = 0; side < 3; side++) {
        int first = TILE_INDEX(item * LANE_COUNT, side, SIDE_FIELDS);
        coupling_store(blocks, first, couplings[side]);
        store_quads(dyads, first, 1, wings[side]);
    }
}

KERNEL(cloth_face_change)
{
    PREFETCH_FIELDS(stencils, STENCIL_FIELDS, 0, STENCIL_NODES);
    PREFETCH_TILE(membranes, MEMBRANE_FIELDS);
    PREFETCH_FIELDS(bendings, BENDING_FIELDS, 0, BENDING_GIVE);
    PREFETCH_FIELDS(bendings, BENDING_FIELDS, BENDING_RIPPLE, BENDING_FIELDS);
    PREFETCH_TILE(starts, START_FIELDS);
    GLOBAL const int *rows = TILE_OF(stencils, STENCIL_FIELDS);
    GLOBAL const float *membrane = TILE_OF(membranes, MEMBRANE_FIELDS);
    GLOBAL const float *bending = TILE_OF(bendings, BENDING_FIELDS);
    GLOBAL const float *start = TILE_OF(starts, START_FIELDS);
    Lanes viscosity = tile_load(membrane, MEMBRANE_DAMPING) * rate;
    Stencil stencil = stencil_now(rows, start, shifts);
    Stencil move = stencil_zero();
    stencil_add(&move, rows, direction, step_size);
    Lanes change = stretch_energy_change(membrane, start, deformation_of(membrane, &stencil),
                                         deformation_of(membrane, &move), viscosity);

    UNROLLED
    for (int node = 1; node < STENCIL_NODES; node++) {
        stencil.at[node] = lanes3_add(stencil.at[node], move.at[node]);
    }
    Lanes3 turned = tile_load3(TILE_OF(turns, SIDE_FIELDS), 0);
    Lanes3 further = lanes3_sub(step_turns(start, &stencil), turned);
    change += ripple_damping_change(bending, turned, further) * (rate * rate);
    Lanes3 tilts = tilts_of(bending, further);
    Lanes3 mean_moments = lanes3_add_scaled(tile_load3(TILE_OF(moments, SIDE_FIELDS), 0),
                                            moments_of(bending, tilts), (1.0f + viscosity) * 0.5f);
    partials[item] = lanes_sum(change + lanes3_dot(mean_moments, tilts));
}
