#include "gpu/kernels/solver/dyads.h"
#include "gpu/kernels/solver/halo.h"
#include "gpu/kernels/solver/restriction.h"

#define BINS_AHEAD 8 /* of the direction, which is asked for early */

/* S (w . x) for each term. */
KERNEL(apply_terms)
{
    if (progress[PROGRESS_DONE] > 0.0f) {
        return;
    }
    int term = item * LANE_COUNT;
    int first = INTERLEAVED(term, TERM_VALUES);
    Lanes3 stretch = lanes3_zero();
    UNROLLED
    for (int corner = 0; corner < TERM_ROWS; corner++) {
        Quads moved =
            gather_quads(direction, term_rows + (INTERLEAVED(term, TERM_ROWS) + corner * BIN_ROWS));
        stretch =
            lanes3_add_scaled(stretch, moved.v, lanes_load(term_values, first + corner * BIN_ROWS));
    }
    RowSymmetric stiffness = row_symmetric_load(term_values, first + TERM_ROWS * BIN_ROWS);
    Lanes3 force = row_block_apply(row_symmetric_whole(stiffness), stretch);
    store_quads(term_forces, term, 1, quads(force, lanes_splat(0.0f)));
}

/* The product, with each bin's restriction and its part of direction . residual. */
KERNEL(multiply)
{
    if (progress[PROGRESS_DONE] > 0.0f) {
        return;
    }
    GLOBAL const int *bin = bins + item * BIN_FIELDS;
    Restriction restriction = restriction_zero();
    Lanes slope = lanes_splat(0.0f);
    prefetch_fields(inertia, (item + 1) * SYMMETRIC_VALUES, SYMMETRIC_VALUES);
    prefetch_fields(jacobi, item * SYMMETRIC_VALUES, SYMMETRIC_VALUES);
    prefetch_fields(row_levers, item * 4, 4);
    prefetch_fields(residual, item * 3, 3);
    prefetch_fields(product, item * 3, 3);
    prefetch_fields(direction, (item + BINS_AHEAD) * 4, 4);
    FOR_EACH_PART (lane, team) {
        int row = item * BIN_ROWS + lane;
        Lanes3 own = load_quads(direction, row, 1).v;
        RowSymmetric mass = row_symmetric_load(inertia, INTERLEAVED(row, SYMMETRIC_VALUES));
        Lanes3 sum = row_block_apply(row_symmetric_whole(mass), own);
        Halo halo = {.quads = direction,
                     .columns = columns,
                     .places = halo_places,
                     .first_far = bin[BIN_FIRST_FAR]};
        halo_gather(&halo, halo_rows, item, own);
        GLOBAL const float *fields = values + bin[BIN_FIRST_VALUE] * BIN_ROWS + lane;
        GLOBAL const int *next = bin + BIN_FIELDS;
        int slot = bin[BIN_FIRST_SLOT];
        for (; slot < bin[BIN_FIRST_DYAD]; slot++, fields += BLOCK_VALUES * BIN_ROWS) {
            prefetch_fields(fields, FIELDS_AHEAD, BLOCK_VALUES);
            sum = lanes3_add(sum, row_block_apply(row_block_load(fields, 0),
                                                  halo_difference(&halo, slot, lane)));
        }
        for (; slot < next[BIN_FIRST_SLOT]; slot++, fields += DYAD_VALUES * BIN_ROWS) {
            prefetch_fields(fields, FIELDS_AHEAD, DYAD_VALUES);
            Quads dyad = dyad_load(fields);
            Lanes along = lanes3_dot(dyad_right(dyad), halo_difference(&halo, slot, lane));
            sum = lanes3_add_scaled(sum, dyad_left(dyad), along * dyad.w);
        }
        if (has_terms) {
            for (int share = bin_shares[item]; share < bin_shares[item + 1]; share++) {
                int first = share * BIN_ROWS + lane;
                sum = lanes3_add_scaled(sum, gather_quads(term_forces, share_terms + first).v,
                                        lanes_load(share_weights, first));
            }
        }
        Quads lever = load_row_levers(row_levers, row);
        Lanes3 force = lanes3_load(residual, INTERLEAVED(row, 3), BIN_ROWS);
        sum = on_free_rows(lever, sum);
        lanes3_store(product, INTERLEAVED(row, 3), BIN_ROWS, sum);
        restrict_rows(&restriction, lever.v,
                      row_symmetric_load(jacobi, INTERLEAVED(row, SYMMETRIC_VALUES)), force, sum);
        restriction.curvature += lanes3_dot(own, sum);
        slope += lanes3_dot(own, force);
    }
    Quad total = team_sum(team, make_quad(lanes_sum(slope), 0.0f, 0.0f, 0.0f));
    if (team.member == 0) {
        partials[item] = QUAD_PART(total, x);
    }
    store_restriction(team, restriction, item, bin_sums);
}
