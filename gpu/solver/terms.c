#include "gpu/solver/terms.h"

#include <string.h>

#include "gpu/kernels/solver/layout.h"

typedef float HostQuad __attribute__((vector_size(16), aligned(4), may_alias));

enum {
    MOST_TERM_PAIRS = TERM_ROWS * (TERM_ROWS + 1) / 2,
    REMEMBERED_BITS = 6,
    BLOCK_FLOATS = BIN_ROWS * ROW_TERM_QUADS * 4, /* of a bin in `row_terms` */
};

/* The pairs that a term's bins make. Terms come patch by patch, so a recent one often had the same.
 */
typedef struct BinPairs {
    int bins[TERM_ROWS]; /* rising */
    int count;
    int pairs[MOST_TERM_PAIRS];
} BinPairs;

/* Moves the used corners to the front, and returns their number. The others repeat the first, with
 * no weight, so that loops over them need no branch. */
static inline int compact(const Term *term, int rows[TERM_ROWS], float weights[TERM_ROWS])
{
    int used = 0;
#pragma GCC unroll 4
    for (int corner = 0; corner < TERM_ROWS; corner++) {
        rows[used] = term->rows[corner];
        weights[used] = term->weights[corner];
        used += term->rows[corner] >= 0;
    }
#pragma GCC unroll 3
    for (int corner = 1; corner < TERM_ROWS; corner++) {
        int kept = corner * (corner < used);
        weights[corner] = weights[kept] * (float)(corner < used);
        rows[corner] = rows[kept];
    }
    return used;
}

static inline int bin_of(int row)
{
    return (int)((unsigned)row / BIN_ROWS);
}

/* Most bins have no terms, and so no block. */
static inline HostQuad *sums_of_row(Terms *terms, int row)
{
    int *block = &terms->bin_blocks.items[bin_of(row)];
    if (*block == 0) {
        memset(terms->row_terms.items + terms->row_terms.count, 0, BLOCK_FLOATS * sizeof(float));
        terms->row_terms.count += BLOCK_FLOATS;
        *block = terms->row_terms.count / BLOCK_FLOATS;
    }
    return (HostQuad *)terms->row_terms.items +
           (size_t)((*block - 1) * BIN_ROWS + (row & (BIN_ROWS - 1))) * ROW_TERM_QUADS;
}

static inline void add_to_rows(Terms *terms, const int *rows, const float *weights, bool is_shared,
                               const float *stiffness)
{
    HostQuad diagonal = {stiffness[0], stiffness[1], stiffness[2]};
    HostQuad others = {stiffness[3], stiffness[4], stiffness[5]};
#pragma GCC unroll 4
    for (int corner = 0; corner < TERM_ROWS; corner++) {
        HostQuad *sums = sums_of_row(terms, rows[corner]) + (is_shared ? 2 : 0);
        sums[0] += diagonal * (weights[corner] * weights[corner]);
        sums[1] += others * (weights[corner] * weights[corner]);
    }
}

static inline void order_two(int *low, int *high)
{
    int least = int_min(*low, *high);
    *high = int_max(*low, *high);
    *low = least;
}

static inline BinPairs *place_of_bins(BinPairs *recent, const int *bins)
{
    uint32_t mixed = 0;
#pragma GCC unroll 4
    for (int corner = 0; corner < TERM_ROWS; corner++) {
        mixed = (mixed + (uint32_t)bins[corner]) * 0x9e3779b1U;
    }
    return &recent[mixed >> (32 - REMEMBERED_BITS)];
}

static Status find_pairs(BinPairs *found, PairSet *pairs)
{
    const int *bins = found->bins;
    for (int high = 0; high < TERM_ROWS; high++) {
        if (high > 0 && bins[high] == bins[high - 1]) {
            continue;
        }
        found->pairs[found->count++] = bins[high];
        for (int low = 0; low < high; low++) {
            if (low == 0 || bins[low] != bins[low - 1]) {
                TRY(pairs_find(pairs, bins[high], bins[low], &found->pairs[found->count++]));
            }
        }
    }
    return STATUS_OK;
}

static inline Status list_by_pair(Terms *terms, int term, const int *rows, PairSet *pairs,
                                  BinPairs *recent)
{
    int bins[TERM_ROWS] = {bin_of(rows[0]), bin_of(rows[1]), bin_of(rows[2]), bin_of(rows[3])};
    order_two(&bins[0], &bins[1]);
    order_two(&bins[2], &bins[3]);
    order_two(&bins[0], &bins[2]);
    order_two(&bins[1], &bins[3]);
    order_two(&bins[1], &bins[2]);
    /* Repeats go to the ends, so that one set of bins has few forms. */
    bins[1] = bins[1] == bins[3] ? bins[0] : bins[1];
    bins[2] = bins[2] == bins[0] ? bins[3] : bins[2];
    BinPairs *known = place_of_bins(recent, bins);
    if ((bins[0] ^ known->bins[0]) | (bins[1] ^ known->bins[1]) | (bins[2] ^ known->bins[2]) |
        (bins[3] ^ known->bins[3]) | (known->count == 0)) {
        *known = (BinPairs){.bins = {bins[0], bins[1], bins[2], bins[3]}};
        TRY(find_pairs(known, pairs));
    }
    Lists *lists = &terms->by_pair;
    TRY(array_reserve(&lists->added, (int64_t)lists->added.count + MOST_TERM_PAIRS));
    ListItem *added = lists->added.items + lists->added.count;
#pragma GCC unroll 10
    for (int index = 0; index < MOST_TERM_PAIRS; index++) {
        added[index] = (ListItem){known->pairs[index], term};
    }
    lists->added.count += known->count;
    return STATUS_OK;
}

static Status add_term(Terms *terms, const Term *term, PairSet *pairs, BinPairs *recent)
{
    int rows[TERM_ROWS];
    float weights[TERM_ROWS];
    int used = compact(term, rows, weights);
    if (used > 0) {
        add_to_rows(terms, rows, weights, used > 1, term->stiffness);
    }
    if (used < 2) {
        return STATUS_OK;
    }
    int number = terms->shared_count++;
    int *packed_rows = &terms->rows.items[INTERLEAVED(number, TERM_ROWS)];
    float *values = &terms->values.items[INTERLEAVED(number, TERM_VALUES)];
#pragma GCC unroll 4
    for (int corner = 0; corner < TERM_ROWS; corner++) {
        packed_rows[corner * BIN_ROWS] = rows[corner];
        values[corner * BIN_ROWS] = weights[corner];
        terms->row_shares.items[rows[corner]] += weights[corner] != 0;
    }
#pragma GCC unroll 6
    for (int value = 0; value < SYMMETRIC_VALUES; value++) {
        values[(TERM_ROWS + value) * BIN_ROWS] = term->stiffness[value];
    }
    return list_by_pair(terms, number, rows, pairs, recent);
}

/* Turns each row's number of shares into the place of its first. */
static Status lay_out_shares(Terms *terms, int bin_count)
{
    TRY(array_resize_zeroed(&terms->bin_shares, bin_count + 1));
    int total = 0;
    for (int bin = 0; bin < bin_count; bin++) {
        int *shares = &terms->row_shares.items[bin * BIN_ROWS];
        int longest = 0;
        for (int lane = 0; lane < BIN_ROWS; lane++) {
            longest = int_max(longest, shares[lane]);
            shares[lane] = total * BIN_ROWS + lane;
        }
        total += longest;
        terms->bin_shares.items[bin + 1] = total;
    }
    TRY(array_resize_zeroed(&terms->share_terms, (int64_t)total * BIN_ROWS));
    return array_resize_zeroed(&terms->share_weights, (int64_t)total * BIN_ROWS);
}

static void fill_shares(Terms *terms)
{
    for (int term = 0; term < terms->shared_count; term++) {
        const int *rows = &terms->rows.items[INTERLEAVED(term, TERM_ROWS)];
        const float *weights = &terms->values.items[INTERLEAVED(term, TERM_VALUES)];
        for (int corner = 0; corner < TERM_ROWS * BIN_ROWS; corner += BIN_ROWS) {
            if (weights[corner] != 0) {
                int place = terms->row_shares.items[rows[corner]];
                terms->row_shares.items[rows[corner]] += BIN_ROWS;
                terms->share_terms.items[place] = term;
                terms->share_weights.items[place] = weights[corner];
            }
        }
    }
}

static Status upload_shared(Terms *terms, Device *device)
{
    int padded = padded_count(terms->shared_count);
    terms->rows.count = padded * TERM_ROWS;
    terms->values.count = padded * TERM_VALUES;
    TRY(buffer_lend_array(device, &terms->device.rows, &terms->rows));
    TRY(buffer_lend_array(device, &terms->device.values, &terms->values));
    TRY(buffer_lend_array(device, &terms->device.bin_shares, &terms->bin_shares));
    TRY(buffer_lend_array(device, &terms->device.share_terms, &terms->share_terms));
    TRY(buffer_lend_array(device, &terms->device.share_weights, &terms->share_weights));
    TRY(lists_upload(&terms->by_pair, device));
    return buffer_reserve(device, &terms->device.forces, (size_t)padded * QUAD_BYTES);
}

Status terms_set(Terms *terms, Device *device, int bin_count, const Term *given, int count,
                 PairSet *pairs)
{
    terms->count = count;
    terms->shared_count = 0;
    terms->by_pair.added.count = 0;
    if (count == 0) {
        return STATUS_OK;
    }
    int64_t row_count = (int64_t)bin_count * BIN_ROWS;
    TRY(array_reserve(&terms->row_terms, (int64_t)bin_count * BLOCK_FLOATS));
    terms->row_terms.count = 0;
    TRY(array_resize_zeroed(&terms->bin_blocks, bin_count));
    TRY(array_resize_zeroed(&terms->row_shares, row_count));
    TRY(array_resize_zeroed(&terms->rows, (int64_t)padded_count(count) * TERM_ROWS));
    TRY(array_resize_zeroed(&terms->values, (int64_t)padded_count(count) * TERM_VALUES));
    BinPairs recent[1 << REMEMBERED_BITS] = {0};
    for (int term = 0; term < count; term++) {
        TRY(add_term(terms, &given[term], pairs, recent));
    }
    TRY(buffer_lend_array(device, &terms->device.row_terms, &terms->row_terms));
    TRY(buffer_lend_array(device, &terms->device.bin_blocks, &terms->bin_blocks));
    if (terms->shared_count == 0) {
        return STATUS_OK;
    }
    TRY(lay_out_shares(terms, bin_count));
    fill_shares(terms);
    TRY(lists_sort(&terms->by_pair, pairs->pairs.count));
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
}
