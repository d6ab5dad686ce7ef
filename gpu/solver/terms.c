#include "gpu/solver/terms.h"

#include "gpu/solver/term_range.h"

static Status divide_bins(Terms *terms, Pool *pool, int bin_count)
{
    terms->range_count =
        int_min(int_min(pool_threads(pool), MOST_TERM_RANGES), 1 + terms->count / MARKS_PER_CHUNK);
    TRY(array_resize(&terms->bin_ranges, bin_count));
    for (int index = 0; index < terms->range_count; index++) {
        TermRange *range = &terms->ranges[index];
        range->bit = 1U << index;
        range->first_bin = (int)((int64_t)bin_count * index / terms->range_count);
        range->end_bin = (int)((int64_t)bin_count * (index + 1) / terms->range_count);
        for (int bin = range->first_bin; bin < range->end_bin; bin++) {
            terms->bin_ranges.items[bin] = (uint8_t)index;
        }
    }
    return STATUS_OK;
}

static void mark_terms(void *context, int first, int end)
{
    const TermPass *pass = context;
    const Terms *terms = pass->terms;
    TermChunk chunk = {0};
    for (int term = first; term < end; term++) {
        const Term *own = &pass->given.items[term];
        int corners = own->rows[0] >= 0 ? TERM_ROWS : 0;
        unsigned ranges = 0;
        for (int corner = 0; corner < corners; corner++) {
            int bin = bin_of(term_row(own, corner));
            ranges |= 1U << terms->bin_ranges.items[bin];
            atomic_bool *is_touched = &terms->touched.items[bin];
            if (!atomic_load_explicit(is_touched, memory_order_relaxed)) {
                atomic_store_explicit(is_touched, true, memory_order_relaxed);
            }
        }
        terms->marks.items[term] = (TermMark){(uint16_t)ranges, (uint16_t)chunk.shared_count};
        chunk.ranges |= ranges;
        chunk.shared_count += term_is_shared(own);
    }
    terms->chunks.items[first / MARKS_PER_CHUNK] = chunk;
}

/* Numbers the shared terms, and the blocks of the bins that have any term. */
static Status number_terms(TermPass *pass, Pool *pool, int bin_count)
{
    Terms *terms = pass->terms;
    TRY(array_resize(&terms->marks, terms->count));
    TRY(array_resize(&terms->chunks, (terms->count + MARKS_PER_CHUNK - 1) / MARKS_PER_CHUNK));
    TRY(array_resize_zeroed(&terms->touched, bin_count));
    pool_run(pool, terms->count, MARKS_PER_CHUNK, mark_terms, pass);
    for (int chunk = 0; chunk < terms->chunks.count; chunk++) {
        terms->chunks.items[chunk].first_shared = terms->shared_count;
        terms->shared_count += terms->chunks.items[chunk].shared_count;
    }
    TRY(array_resize(&terms->bin_blocks, bin_count));
    int blocks = 0;
    for (int bin = 0; bin < bin_count; bin++) {
        terms->bin_blocks.items[bin] = terms->touched.items[bin] ? ++blocks : 0;
    }
    return array_resize(&terms->row_terms, (int64_t)blocks * BIN_ROWS * ROW_TERM_QUADS * 4);
}

static inline void pack_term(const Terms *terms, int number, const Term *term)
{
    int *packed_rows = &terms->rows.items[INTERLEAVED(number, TERM_ROWS)];
    float *values = &terms->values.items[INTERLEAVED(number, TERM_VALUES)];
#pragma GCC unroll 4
    for (int corner = 0; corner < TERM_ROWS; corner++) {
        packed_rows[corner * BIN_ROWS] = term_row(term, corner);
        values[corner * BIN_ROWS] = term->weights[corner];
    }
#pragma GCC unroll 6
    for (int value = 0; value < SYMMETRIC_VALUES; value++) {
        values[(TERM_ROWS + value) * BIN_ROWS] = term->stiffness[value];
    }
}

static void pack_terms(void *context, int first, int end)
{
    const TermPass *pass = context;
    int number = pass->terms->chunks.items[first / MARKS_PER_CHUNK].first_shared;
    for (const Term *term = pass->given.items + first; term < pass->given.items + end; term++) {
        if (term_is_shared(term)) {
            pack_term(pass->terms, number++, term);
        }
    }
}

static Status pack_shared(TermPass *pass, Pool *pool)
{
    Terms *terms = pass->terms;
    int padded = padded_count(terms->shared_count);
    TRY(array_resize(&terms->rows, (int64_t)padded * TERM_ROWS));
    TRY(array_resize(&terms->values, (int64_t)padded * TERM_VALUES));
    pool_run(pool, terms->count, MARKS_PER_CHUNK, pack_terms, pass);
    const Term none = {0};
    for (int number = terms->shared_count; number < padded; number++) {
        pack_term(terms, number, &none);
    }
    return STATUS_OK;
}

static void count_range(void *context, int index, int end)
{
    (void)end;
    const TermPass *pass = context;
    TermRange *range = &pass->terms->ranges[index];
    range->status = term_range_count(pass, range);
}

static void fill_range(void *context, int index, int end)
{
    (void)end;
    const TermPass *pass = context;
    term_range_fill(pass, &pass->terms->ranges[index]);
}

static Status lay_out_shares(Terms *terms)
{
    int *starts = terms->bin_shares.items;
    starts[0] = 0;
    for (int bin = 1; bin < terms->bin_shares.count; bin++) {
        starts[bin] += starts[bin - 1];
    }
    TRY(array_resize(&terms->share_terms, (int64_t)starts[terms->bin_shares.count - 1] * BIN_ROWS));
    return array_resize(&terms->share_weights, terms->share_terms.count);
}

/* Adds the next pair's list, and turns its length into its start. */
static inline Status open_list(IntArray *starts, int *cursor)
{
    int start = starts->items[starts->count - 1];
    TRY(array_push(starts, start + *cursor));
    *cursor = start;
    return STATUS_OK;
}

/* New pairs are numbered by their higher bins, whatever range has those. */
static Status lay_out_pairs(Terms *terms, PairSet *pairs)
{
    IntArray *starts = &terms->by_pair.starts;
    TRY(array_resize_zeroed(starts, 1));
    int known = pairs->pairs.count;
    for (int pair = 0; pair < known; pair++) {
        TermRange *range = &terms->ranges[terms->bin_ranges.items[pairs->pairs.items[pair].high]];
        TRY(open_list(starts, &range->cursors.items[pair]));
    }
    for (int bin = 0; bin < terms->bin_ranges.count; bin++) {
        TermRange *range = &terms->ranges[terms->bin_ranges.items[bin]];
        const PairSet *added = &range->new_pairs;
        for (int pair = added->latest.items[bin]; pair >= 0; pair = added->earlier.items[pair]) {
            TRY(pairs_add(pairs, bin, added->pairs.items[pair].low));
            TRY(open_list(starts, &range->cursors.items[known + pair]));
        }
    }
    return array_resize(&terms->by_pair.values, starts->items[starts->count - 1]);
}

static Status upload_shared(Terms *terms, Device *device)
{
    int padded = padded_count(terms->shared_count);
    TRY(buffer_lend_array(device, &terms->device.rows, &terms->rows));
    TRY(buffer_lend_array(device, &terms->device.values, &terms->values));
    TRY(buffer_lend_array(device, &terms->device.bin_shares, &terms->bin_shares));
    TRY(buffer_lend_array(device, &terms->device.share_terms, &terms->share_terms));
    TRY(buffer_lend_array(device, &terms->device.share_weights, &terms->share_weights));
    TRY(lists_upload(&terms->by_pair, device));
    return buffer_reserve(device, &terms->device.forces, (size_t)padded * QUAD_BYTES);
}

Status terms_set(Terms *terms, Device *device, Pool *pool, TermList given, PairSet *pairs)
{
    terms->count = given.count;
    terms->shared_count = 0;
    if (given.count == 0) {
        return STATUS_OK;
    }
    int bin_count = pairs->latest.count;
    TermPass pass = {terms, given, pairs};
    TRY(divide_bins(terms, pool, bin_count));
    TRY(number_terms(&pass, pool, bin_count));
    TRY(array_resize(&terms->row_shares, (int64_t)bin_count * BIN_ROWS));
    TRY(array_resize(&terms->bin_shares, bin_count + 1));
    pool_run(pool, terms->range_count, 1, count_range, &pass);
    for (int range = 0; range < terms->range_count; range++) {
        TRY(terms->ranges[range].status);
    }
    TRY(buffer_lend_array(device, &terms->device.row_terms, &terms->row_terms));
    TRY(buffer_lend_array(device, &terms->device.bin_blocks, &terms->bin_blocks));
    if (terms->shared_count == 0) {
        return STATUS_OK;
    }
    TRY(pack_shared(&pass, pool));
    TRY(lay_out_shares(terms));
    TRY(lay_out_pairs(terms, pairs));
    pool_run(pool, terms->range_count, 1, fill_range, &pass);
    return upload_shared(terms, device);
}

void terms_free(Terms *terms)
{
    buffers_free(&terms->device.row_terms, &terms->device.bin_blocks, &terms->device.rows,
                 &terms->device.values, &terms->device.bin_shares, &terms->device.share_terms,
                 &terms->device.share_weights, &terms->device.forces);
    lists_free(&terms->by_pair);
    array_free(&terms->row_terms, &terms->bin_blocks, &terms->rows, &terms->values,
               &terms->bin_shares, &terms->share_terms, &terms->share_weights, &terms->row_shares);
    array_free(&terms->marks, &terms->chunks, &terms->touched, &terms->bin_ranges);
    for (TermRange *range = terms->ranges; range < terms->ranges + MOST_TERM_RANGES; range++) {
        pairs_free(&range->new_pairs);
        array_free(&range->by_pair, &range->cursors);
    }
}
