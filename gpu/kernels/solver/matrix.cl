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

/* How far loops look ahead, to hide the wait for main memory: about a third of a microsecond. */
#define SOURCES_AHEAD 12
#define SLOTS_AHEAD 8

INLINE void prefetch_sources(GLOBAL const float *blocks, GLOBAL const int *sources, int first)
{
    UNROLLED
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        prefetch_line(blocks, sources[first + lane] + 4);
    }
}

INLINE RowBlock sum_sources(GLOBAL const float *blocks, GLOBAL const int *sources,
                            GLOBAL const int *kinds, int first, int end, int last, int lane)
{
    LaneInts used_bit = ints_splat(1) << (ints_counting() + lane);
    LaneInts none = ints_splat(0);
    RowBlock sum = row_block_zero();
    for (int source = first; source < end; source++) {
        GLOBAL const int *indices = sources + (source * BIN_ROWS + lane);
        int ahead = source + SOURCES_AHEAD < last ? source + SOURCES_AHEAD : last;
        prefetch_sources(blocks, sources, ahead * BIN_ROWS + lane);
        RowBlock block = coupling_gather(blocks, indices);
        LaneMask unused = ints_equal(used_bit & kinds[source], none);
        LaneMask upright = ints_equal(used_bit & (kinds[source] >> BIN_ROWS), none);
        block = row_block_select(upright, block, row_block_transpose(block));
        sum = row_block_select(unused, sum, row_block_add(sum, block));
    }
    return sum;
}

/* The forces on rows when their own bin alone moves rigidly. */
typedef struct RigidResponse {
    RowBlock to_translation;
    RowBlock to_rotation;
} RigidResponse;

/* In difference form: between free rows of one bin a translation adds exactly nothing, which
 * leaves the mass that floats would otherwise lose under the stiffness. */
INLINE void add_response(RigidResponse *response, RowBlock block, Quads own, Quads other,
                         LaneMask in_bin)
{
    Lanes weight = lanes_select(in_bin, other.w, lanes_splat(0.0f)) - 1.0f;
    Lanes3 arm = lanes3_sub(lanes3_select(in_bin, other.v, lanes3_zero()), own.v);
    response->to_translation = row_block_add_scaled(response->to_translation, block, weight);
    response->to_rotation = row_block_add(response->to_rotation, row_block_at_arm(block, arm));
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

/* An entry is a slot's number times BIN_ROWS, plus a lane. */
INLINE void add_entry(BodyBlock *sum, GLOBAL const float *values, int entry, Quad left, Quad right)
{
    GLOBAL const float *block = values + INTERLEAVED(entry, BLOCK_VALUES);
    Six rows[3];
    UNROLLED
    for (int row = 0; row < 3; row++) {
        int first = 3 * row * BIN_ROWS;
        rows[row] = force_at_lever(right, block[first], block[first + BIN_ROWS],
                                   block[first + 2 * BIN_ROWS]);
    }
    add_rows_at_lever(sum, left, rows[0], rows[1], rows[2]);
}

INLINE BodyBlock sum_entries(GLOBAL const int *entries, int first, int end,
                             GLOBAL const int *columns, GLOBAL const float *values,
                             GLOBAL const float *levers, int bin)
{
    BodyBlock sum = body_block_zero();
    for (int index = first; index < end; index++) {
        int entry = entries[index];
        int row = bin * BIN_ROWS + (entry & (BIN_ROWS - 1));
        add_entry(&sum, values, entry, quad_load(levers, row), quad_load(levers, columns[entry]));
    }
    return sum;
}

/* Sums a bin of the matrix. While that is in the cache it makes block Jacobi, and the coarse blocks
 * of the bin with itself and with lower bins. The first `rigid_bins` get no block Jacobi. */
KERNEL(assemble_bins)
{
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
        for (int slot = bin_slots[item]; slot < bin_slots[item + 1]; slot++) {
            RowBlock block = sum_sources(blocks, sources, source_kinds, slot_sources[slot],
                                         slot_sources[slot + 1], last_source, lane);
            prefetch_fields(values, (slot + SLOTS_AHEAD) * BLOCK_VALUES, BLOCK_VALUES);
            row_block_store(values, slot * BLOCK_VALUES * BIN_ROWS + lane, block);
            diagonal = row_block_add_scaled(diagonal, block, lanes_splat(-1.0f));
            int first = slot * BIN_ROWS + lane;
            LaneMask in_bin =
                ints_equal(ints_load(columns, first) & -BIN_ROWS, ints_splat(item * BIN_ROWS));
            add_response(&response, block, lever, gather_quads(levers, columns + first), in_bin);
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
                                     values, levers, item));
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
    Restriction restriction = restriction_zero();
    Lanes slope = lanes_splat(0.0f);
    prefetch_fields(inertia, (item + 1) * SYMMETRIC_VALUES, SYMMETRIC_VALUES);
    prefetch_fields(jacobi, item * SYMMETRIC_VALUES, SYMMETRIC_VALUES);
    prefetch_fields(row_levers, item * 4, 4);
    prefetch_fields(residual, item * 3, 3);
    prefetch_fields(product, item * 3, 3);
    prefetch_fields(direction, (item + SLOTS_AHEAD) * 4, 4);
    FOR_EACH_PART (lane, team) {
        int row = item * BIN_ROWS + lane;
        Lanes3 own = load_quads(direction, row, 1).v;
        RowSymmetric mass = row_symmetric_load(inertia, INTERLEAVED(row, SYMMETRIC_VALUES));
        Lanes3 sum = row_block_apply(row_symmetric_whole(mass), own);
        int end = bin_slots[item + 1];
        for (int slot = bin_slots[item]; slot < end; slot++) {
            prefetch_fields(values, (slot + SLOTS_AHEAD) * BLOCK_VALUES, BLOCK_VALUES);
            prefetch_fields((GLOBAL const float *)columns, slot + 2 * SLOTS_AHEAD, 1);
            Lanes3 other = gather_quads(direction, columns + (slot * BIN_ROWS + lane)).v;
            RowBlock block = row_block_load(values + (slot * BLOCK_VALUES * BIN_ROWS + lane), 0);
            sum = lanes3_add(sum, row_block_apply(block, lanes3_sub(other, own)));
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
