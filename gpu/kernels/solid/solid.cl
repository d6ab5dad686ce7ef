#include "gpu/kernels/solid/element.h"

KERNEL(solid_start)
{
    GLOBAL const int *rows = TILE_OF(corners, TETRAHEDRON_NODES);
    GLOBAL float *outset = TILE_OF(outsets, OUTSET_FIELDS);
    SolidElement element = solid_element_load(TILE_OF(tetrahedra, TETRAHEDRON_FIELDS));
    RowBlock edges =
        row_block_add(gather_edges(rows, coarse_positions), gather_edges(rows, fine_positions));
    row_block_store(outset, OUTSET_EDGES * BIN_ROWS, edges);
    row_symmetric_store(outset, OUTSET_STRAIN * BIN_ROWS,
                        row_block_lower(distortion_of(&element, edges).strain));
}

/* From a to b, c and d, after the step's displacement so far. */
INLINE RowBlock edges_now(GLOBAL const int *rows, GLOBAL const float *outset,
                          GLOBAL const float *shifts)
{
    return row_block_add(row_block_load(outset, OUTSET_EDGES * BIN_ROWS),
                         gather_edges(rows, shifts));
}

KERNEL(solid_elements)
{
    GLOBAL const float *outset = TILE_OF(outsets, OUTSET_FIELDS);
    SolidElement element = solid_element_load(TILE_OF(tetrahedra, TETRAHEDRON_FIELDS));
    Traits own = traits_load(TILE_OF(traits, TRAIT_FIELDS), outset, rate);
    Distortion now =
        distortion_of(&element, edges_now(TILE_OF(corners, TETRAHEDRON_NODES), outset, shifts));
    SolidReaction reaction = solid_reaction(&element, &now, &own);

    Lanes zero = lanes_splat(0.0f);
    RowBlock g = element.gradients;
    Lanes3 gradients[TETRAHEDRON_NODES] = {
        lanes3_sub(lanes3_zero(), lanes3_add(lanes3_add(g.x, g.y), g.z)), g.x, g.y, g.z};
    SolidCorner ends[TETRAHEDRON_NODES];
    UNROLLED
    for (int corner = 0; corner < TETRAHEDRON_NODES; corner++) {
        Lanes3 force =
            lanes3_sub(lanes3_zero(), row_block_apply(reaction.stress, gradients[corner]));
        store_quads(corner_forces, TILE_INDEX(item * LANE_COUNT, corner, TETRAHEDRON_NODES), 1,
                    quads(force, zero));
        ends[corner] = solid_corner(&reaction, now.rotation, gradients[corner]);
    }
    UNROLLED
    for (int coupling = 0; coupling < TETRAHEDRON_COUPLINGS; coupling++) {
        RowBlock block =
            solid_coupling(&reaction, ends[COUPLING_START(coupling)], ends[COUPLING_END(coupling)]);
        coupling_store(
            blocks, first_coupling + TILE_INDEX(item * LANE_COUNT, coupling, TETRAHEDRON_COUPLINGS),
            block);
    }
}

KERNEL(solid_change)
{
    GLOBAL const int *rows = TILE_OF(corners, TETRAHEDRON_NODES);
    GLOBAL const float *outset = TILE_OF(outsets, OUTSET_FIELDS);
    SolidElement element = solid_element_load(TILE_OF(tetrahedra, TETRAHEDRON_FIELDS));
    Traits own = traits_load(TILE_OF(traits, TRAIT_FIELDS), outset, rate);
    RowBlock moves = matrix_scale(gather_edges(rows, direction), lanes_splat(step_size));
    partials[item] =
        lanes_sum(solid_energy_change(&element, &own, edges_now(rows, outset, shifts), moves));
}
