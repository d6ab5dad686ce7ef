#include "gpu/kernels/solver/dyads.h"
#include "gpu/kernels/solver/halo.h"
#include "gpu/kernels/solver/restriction.h"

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

/* How far loops look ahead, to hide the wait for main memory. */
#define FIELDS_AHEAD 72
#define BINS_AHEAD 8

INLINE void prefetch_ints(GLOBAL const int *base, int first, int lines)
{
    prefetch_fields((GLOBAL const float *)(base + first), 0, lines);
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
    Quads dyad = gather_quads_at(dyads, sources + lane);
    return quads(lanes3_select(mask_from_bits(kind >> (BIN_ROWS + lane)),
                               dyad_parts_swapped(dyad.v), dyad.v),
                 lanes_select(mask_from_bits(kind >> lane), dyad.w, lanes_splat(0.0f)));
}

/* The forces on rows when their own bin alone moves rigidly. */
typedef struct RigidResponse {
    RowBlock to_translation;
    RowBlock to_rotation;
} RigidResponse;

/* How a slot's columns move against their rows when the rows' bin alone moves rigidly, as a lever.
 * In difference form: between free rows of one bin a translation adds exactly nothing, which
 * leaves the mass that floats would otherwise lose under the stiffness. */
INLINE Quads relative_levers(GLOBAL const float *levers, GLOBAL const int *columns, int bin,
                             Quads own)
{
    LaneMask in_bin = ints_equal(ints_load(columns, 0) & -BIN_ROWS, ints_splat(bin * BIN_ROWS));
    Quads other = quads_in_bin(levers, columns, own);
    return quads(lanes3_sub(lanes3_select(in_bin, other.v, lanes3_zero()), own.v),
                 lanes_select(in_bin, other.w, lanes_splat(0.0f)) - 1.0f);
}

INLINE void add_response(RigidResponse *response, RowBlock block, Quads lever)
{
    response->to_translation = row_block_add_scaled(response->to_translation, block, lever.w);
    response->to_rotation = row_block_add(response->to_rotation, row_block_at_arm(block, lever.v));
}

INLINE void add_dyad_response(RigidResponse *response, Lanes3 left, Lanes3 right, Quads lever)
{
    response->to_translation =
        row_block_add_outer(response->to_translation, left, lanes3_scale(right, lever.w));
    response->to_rotation =
        row_block_add_outer(response->to_rotation, left, lanes3_cross(lever.v, right));
}

INLINE void add_body_row(Quad *row, Lanes3 left, Lanes3 right, Lanes weight)
{
    Lanes zero = lanes_splat(0.0f);
    row[0] += quads_sum(quads(lanes3_scale(left, weight), right.x * weight));
    row[1] += quads_sum(quads(lanes3(right.y * weight, right.z * weight, zero), zero));
}

/* `sums` is a body's 6x6 block, as two quads a row. */
INLINE void add_to_body_block(Quad *sums, RigidResponse force, Quads lever)
{
    RowBlock left = row_block_torque(force.to_translation, lever.v);
    RowBlock right = row_block_torque(force.to_rotation, lever.v);
    add_body_row(sums, force.to_translation.x, force.to_rotation.x, lever.w);
    add_body_row(sums + 2, force.to_translation.y, force.to_rotation.y, lever.w);
    add_body_row(sums + 4, force.to_translation.z, force.to_rotation.z, lever.w);
    add_body_row(sums + 6, left.x, right.x, lever.w);
    add_body_row(sums + 8, left.y, right.y, lever.w);
    add_body_row(sums + 10, left.z, right.z, lever.w);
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

INLINE void add_block_entry(BodyBlock *sum, GLOBAL const float *block, Quad left, Quad right)
{
    Six rows[3];
    UNROLLED
    for (int row = 0; row < 3; row++) {
        int first = 3 * row * BIN_ROWS;
        rows[row] = force_at_lever(right, block[first], block[first + BIN_ROWS],
                                   block[first + 2 * BIN_ROWS]);
    }
    add_rows_at_lever(sum, left, rows[0], rows[1], rows[2]);
}

INLINE void add_dyad_entry(BodyBlock *sum, GLOBAL const float *dyad, Quad left, Quad right)
{
    int x = float_bits(dyad[0]);
    int y = float_bits(dyad[BIN_ROWS]);
    int z = float_bits(dyad[2 * BIN_ROWS]);
    Six row = force_at_lever(right, (short)x, (short)y, (short)z) * dyad[3 * BIN_ROWS];
    add_rows_at_lever(sum, left, row * (float)(x >> 16), row * (float)(y >> 16),
                      row * (float)(z >> 16));
}

/* An entry is a slot's number times BIN_ROWS, plus a lane. They rise. */
INLINE BodyBlock sum_entries(GLOBAL const int *entries, int index, int end,
                             GLOBAL const int *columns, GLOBAL const float *values,
                             GLOBAL const float *levers, GLOBAL const int *bin, int first_row)
{
    BodyBlock sum = body_block_zero();
    int first_block = bin[BIN_FIRST_SLOT] * BIN_ROWS;
    int first_dyad = bin[BIN_FIRST_DYAD] * BIN_ROWS;
    for (; index < end && entries[index] < first_dyad; index++) {
        int entry = entries[index];
        add_block_entry(&sum, values + INTERLEAVED(entry - first_block, BLOCK_VALUES),
                        quad_load(levers, first_row + (entry & (BIN_ROWS - 1))),
                        quad_load(levers, columns[entry]));
    }
    values += (first_dyad - first_block) * BLOCK_VALUES;
    for (; index < end; index++) {
        int entry = entries[index];
        add_dyad_entry(&sum, values + INTERLEAVED(entry - first_dyad, DYAD_VALUES),
                       quad_load(levers, first_row + (entry & (BIN_ROWS - 1))),
                       quad_load(levers, columns[entry]));
    }
    return sum;
}

/* Sums a bin of the matrix. While that is in the cache it makes block Jacobi, and the coarse blocks
 * of the bin with itself and with lower bins. The first `rigid_bins` get no block Jacobi. */
KERNEL(assemble_bins)
{
    GLOBAL const int *bin = bins + item * BIN_FIELDS;
    GLOBAL const int *next = bin + BIN_FIELDS;
    prefetch_ints(slot_sources, next[BIN_FIRST_SLOT] + BIN_ROWS, 2);
    prefetch_ints(source_kinds, slot_sources[next[BIN_FIRST_SLOT]], 3);
    prefetch_ints(entries, entry_starts[bin_pairs[item]], 6);
    prefetch_fields(body_blocks, 3 * item, 3);
    prefetch_fields(body_blocks, 3 * bin_pairs[item], 12);
    prefetch_fields(mass, 8 * (item + 1), 8);
    prefetch_fields(inertia, SYMMETRIC_VALUES * (item + 1), SYMMETRIC_VALUES);
    prefetch_fields(jacobi, SYMMETRIC_VALUES * item, SYMMETRIC_VALUES);
    prefetch_fields(levers, 4 * (item + 1), 4);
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
        int slot = bin[BIN_FIRST_SLOT];
        for (; slot < bin[BIN_FIRST_DYAD]; slot++, fields += BLOCK_VALUES * BIN_ROWS) {
            prefetch_fields(fields, FIELDS_AHEAD, BLOCK_VALUES);
            sum = lanes3_add(sum, row_block_apply(row_block_load(fields, 0),
                                                  halo_difference(&halo, slot, lane)));
        }
        for (; slot < bin[BIN_FIELDS]; slot++, fields += DYAD_VALUES * BIN_ROWS) {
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
