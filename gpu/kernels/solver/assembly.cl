#include "gpu/kernels/solver/bin_bodies.h"
#include "gpu/kernels/solver/dyads.h"

INLINE Quads free_place(GLOBAL const float *places, int row)
{
    Quads place = load_quads(places, row, 1);
    return quads(lanes3_select(lanes_greater(place.w, lanes_splat(0.0f)), place.v, lanes3_zero()),
                 place.w);
}

/* A centre is the mean of the free rows, and their count. Levers are kept twice: as quads to be
 * gathered, and interleaved. A fixed row's is zero. */
KERNEL(center_bins)
{
    Quad sum = make_quad(0.0f, 0.0f, 0.0f, 0.0f);
    FOR_EACH_PART (lane, team) {
        sum += quads_sum(free_place(places, item * BIN_ROWS + lane));
    }
    sum = team_sum(team, sum);
    float count = QUAD_PART(sum, w);
    Quad mean = sum / (count > 0.0f ? count : 1.0f);
    if (team.member == 0) {
        quad_store(centers, item,
                   make_quad(QUAD_PART(mean, x), QUAD_PART(mean, y), QUAD_PART(mean, z), count));
    }
    Lanes3 center = lanes3_splat(QUAD_PART(mean, x), QUAD_PART(mean, y), QUAD_PART(mean, z));
    FOR_EACH_PART (lane, team) {
        int row = item * BIN_ROWS + lane;
        Quads place = free_place(places, row);
        Lanes3 arm = lanes3_scale(lanes3_sub(place.v, center), place.w);
        store_quads(levers, row, 1, quads(arm, place.w));
        lanes3_store(row_levers, INTERLEAVED(row, 4), BIN_ROWS, arm);
        lanes_store(row_levers, INTERLEAVED(row, 4) + 3 * BIN_ROWS, place.w);
    }
}

INLINE void prefetch_rows(GLOBAL const float *mass, GLOBAL const float *inertia,
                          GLOBAL const float *levers, int bin)
{
    prefetch_fields(mass, 8 * bin, 8);
    prefetch_fields(inertia, SYMMETRIC_VALUES * bin, SYMMETRIC_VALUES);
    prefetch_fields(levers, 4 * bin, 4);
}

/* What the next bin gathers, one source at a time. */
typedef struct Lookahead {
    GLOBAL const int *sources;
    int next, last;
} Lookahead;

INLINE void prefetch_source(Lookahead *ahead, GLOBAL const float *blocks)
{
    GLOBAL const int *places =
        ahead->sources + (ahead->next < ahead->last ? ahead->next : ahead->last) * BIN_ROWS;
    ahead->next++;
    prefetch_ints(places, 2 * BIN_ROWS * BIN_ROWS, 1);
    UNROLLED
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        prefetch_line(blocks, places[lane]);
    }
}

INLINE RowBlock sum_sources(GLOBAL const float *blocks, GLOBAL const int *sources,
                            GLOBAL const int *kinds, int first, int end, Lookahead *ahead, int lane)
{
    RowBlock sum = row_block_zero();
    for (int source = first; source < end; source++) {
        GLOBAL const int *indices = sources + (source * BIN_ROWS + lane);
        prefetch_source(ahead, blocks + 4);
        RowBlock block = coupling_gather(blocks, indices);
        LaneMask is_turned = mask_from_bits(kinds[source] >> (BIN_ROWS + lane));
        block = row_block_select(is_turned, row_block_transpose(block), block);
        sum =
            row_block_select(mask_from_bits(kinds[source] >> lane), row_block_add(sum, block), sum);
    }
    return sum;
}

INLINE Quads gather_dyads(GLOBAL const float *dyads, GLOBAL const int *sources, int kind, int lane)
{
    Quads dyad = dyad_transposed_where(mask_from_bits(kind >> (BIN_ROWS + lane)),
                                       gather_quads_at(dyads, sources + lane));
    return quads(dyad.v, lanes_select(mask_from_bits(kind >> lane), dyad.w, lanes_splat(0.0f)));
}

INLINE RowBlock load_symmetric(GLOBAL const float *base, int quad, int stride)
{
    return row_symmetric_whole(
        row_symmetric(load_quads(base, quad, stride).v, load_quads(base, quad + 1, stride).v));
}

INLINE RowBlock load_row_terms(GLOBAL const float *row_terms, int row, int kind)
{
    return row >= 0 ? load_symmetric(row_terms, ROW_TERM_QUADS * row + 2 * kind, ROW_TERM_QUADS)
                    : row_block_zero();
}

INLINE RowSymmetric keep_free(LaneMask is_free, RowSymmetric a)
{
    return row_block_lower(row_block_select(is_free, row_symmetric_whole(a), row_block_zero()));
}

/* Sums a bin of the matrix. While that is in the cache it makes block Jacobi, and the coarse blocks
 * of the bin with itself and with lower bins. The first `rigid_bins` get no block Jacobi. */
KERNEL(assemble_bins)
{
    GLOBAL const int *bin = bins + item * BIN_FIELDS;
    GLOBAL const int *next = bin + BIN_FIELDS;
    /* These tables are read too slowly for the processor to foresee. */
    prefetch_ints(slot_sources, next[BIN_FIRST_SLOT] + BIN_ROWS, 2);
    prefetch_ints(source_kinds, slot_sources[next[BIN_FIRST_SLOT]], 3);
    prefetch_ints(entries, entry_starts[bin_pairs[item]], 6);
    prefetch_fields(body_blocks, 3 * item, 3);
    prefetch_fields(body_blocks, 3 * bin_pairs[item], 12);
    prefetch_fields(jacobi, SYMMETRIC_VALUES * item, SYMMETRIC_VALUES);
    prefetch_rows(mass, inertia, levers, item + 1);
    Quad sums[12];
    UNROLLED
    for (int part = 0; part < 12; part++) {
        sums[part] = make_quad(0.0f, 0.0f, 0.0f, 0.0f);
    }
    FOR_EACH_PART (lane, team) {
        int row = item * BIN_ROWS + lane;
        Quads lever = load_quads(levers, row, 1);
        LaneMask is_free = lanes_greater(lever.w, lanes_splat(0.0f));
        int term_row = has_terms ? (bin_blocks[item] - 1) * BIN_ROWS + lane : -1;
        RowBlock own =
            row_block_add(load_symmetric(mass, 2 * row, 2), load_row_terms(row_terms, term_row, 0));
        own = row_block_select(is_free, own, row_block_zero());
        row_symmetric_store(inertia, INTERLEAVED(row, SYMMETRIC_VALUES), row_block_lower(own));
        RigidResponse response = {own, row_block_at_arm(own, lever.v)};
        RowBlock diagonal = row_block_add(own, load_row_terms(row_terms, term_row, 1));
        GLOBAL float *fields = values + bin[BIN_FIRST_VALUE] * BIN_ROWS + lane;
        int slot = bin[BIN_FIRST_SLOT];
        Lookahead ahead = {sources + lane, slot_sources[next[BIN_FIRST_SLOT]], last_source};
        for (; slot < bin[BIN_FIRST_DYAD]; slot++, fields += BLOCK_VALUES * BIN_ROWS) {
            prefetch_ints(columns, (slot + BIN_ROWS) * BIN_ROWS, 1);
            RowBlock block = sum_sources(blocks, sources, source_kinds, slot_sources[slot],
                                         slot_sources[slot + 1], &ahead, lane);
            prefetch_fields(fields, FIELDS_AHEAD, BLOCK_VALUES);
            row_block_store(fields, 0, block);
            diagonal = row_block_add_scaled(diagonal, block, lanes_splat(-1.0f));
            add_response(&response, block,
                         relative_levers(levers, columns + slot * BIN_ROWS + lane, item, lever));
        }
        ahead.next = slot_sources[next[BIN_FIRST_DYAD]];
        for (; slot < next[BIN_FIRST_SLOT]; slot++, fields += DYAD_VALUES * BIN_ROWS) {
            int source = slot_sources[slot];
            prefetch_ints(columns, (slot + BIN_ROWS) * BIN_ROWS, 1);
            prefetch_source(&ahead, dyads);
            Quads dyad =
                gather_dyads(dyads, sources + source * BIN_ROWS, source_kinds[source], lane);
            prefetch_fields(fields, FIELDS_AHEAD, DYAD_VALUES);
            dyad_store(fields, dyad);
            Lanes3 left = lanes3_scale(dyad_left(dyad), dyad.w);
            Lanes3 right = dyad_right(dyad);
            diagonal = row_block_add_outer(diagonal, lanes3_scale(left, lanes_splat(-1.0f)), right);
            add_dyad_response(
                &response, left, right,
                relative_levers(levers, columns + slot * BIN_ROWS + lane, item, lever));
        }
        LaneMask deforms = lanes_greater(lever.w, lanes_splat(item < rigid_bins ? 1.0f : 0.0f));
        row_symmetric_store(jacobi, INTERLEAVED(row, SYMMETRIC_VALUES),
                            keep_free(deforms, inverse_cholesky(row_block_lower(diagonal))));
        add_to_body_block(sums, response, lever);
    }
    team_store_sums(team, body_blocks, 12 * item, sums, 12);
    int end = bin_pairs[item + 1];
    for (int pair = bin_pairs[item] + team.member; pair < end; pair += team.size) {
        body_block_store(body_blocks, pair,
                         sum_entries(entries, entry_starts[pair], entry_starts[pair + 1], columns,
                                     values + bin[BIN_FIRST_VALUE] * BIN_ROWS, levers, bin,
                                     item * BIN_ROWS));
    }
}
