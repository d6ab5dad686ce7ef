#include "gpu/solver/term_range.h"

#include <string.h>

typedef float HostQuad __attribute__((vector_size(16), aligned(4), may_alias));

enum {
    MOST_TERM_PAIRS = TERM_ROWS * (TERM_ROWS + 1) / 2,
    REMEMBERED_BITS = 6,
};

/* The pairs that a term's bins make in the range. Terms come patch by patch, so a recent one often
 * had the same.
 */
typedef struct BinPairs {
    int bins[TERM_ROWS]; /* rising */
    bool is_set;
    int count;
    int pairs[MOST_TERM_PAIRS];
} BinPairs;

static inline bool has_bin(const TermRange *range, int bin)
{
    return (unsigned)(bin - range->first_bin) < (unsigned)(range->end_bin - range->first_bin);
}

/* Sets `term` to each one that touches the range. */
#define FOR_EACH_TERM_OF(terms, range, term)                                                       \
    for (int start = 0; start < (terms)->count; start += MARKS_PER_CHUNK)                          \
        if ((terms)->chunks.items[start / MARKS_PER_CHUNK].ranges & (range)->bit)                  \
            for (int(term) = start, end = int_min(start + MARKS_PER_CHUNK, (terms)->count);        \
                 (term) < end; (term)++)                                                           \
                if ((terms)->marks.items[term].ranges & (range)->bit)

static inline int shared_number(const Terms *terms, int term)
{
    return terms->chunks.items[term / MARKS_PER_CHUNK].first_shared +
           terms->marks.items[term].shared;
}

static inline HostQuad *sums_of_row(const Terms *terms, int row)
{
    int block = terms->bin_blocks.items[bin_of(row)] - 1;
    return (HostQuad *)terms->row_terms.items +
           (size_t)(block * BIN_ROWS + (row & (BIN_ROWS - 1))) * ROW_TERM_QUADS;
}

static inline void add_to_rows(const TermPass *pass, const TermRange *range, const int *rows,
                               int index)
{
    const Terms *terms = pass->terms;
    const Term *term = &pass->given.items[index];
    HostQuad *row_forces = (HostQuad *)pass->given.row_forces;
    Vec3 exact = row_forces ? pass->given.forces[index] : (Vec3){0};
    HostQuad force = {(float)exact.x, (float)exact.y, (float)exact.z};
    const float *weights = term->weights;
    const float *stiffness = term->stiffness;
    bool is_shared = term_is_shared(term);
    HostQuad diagonal = {stiffness[0], stiffness[1], stiffness[2]};
    HostQuad others = {stiffness[3], stiffness[4], stiffness[5]};
#pragma GCC unroll 4
    for (int corner = 0; corner < TERM_ROWS; corner++) {
        if (has_bin(range, bin_of(rows[corner]))) {
            HostQuad *sums = sums_of_row(terms, rows[corner]) + (is_shared ? 2 : 0);
            sums[0] += diagonal * (weights[corner] * weights[corner]);
            sums[1] += others * (weights[corner] * weights[corner]);
            terms->row_shares.items[rows[corner]] += is_shared & (weights[corner] != 0);
            if (row_forces) {
                row_forces[rows[corner]] += force * weights[corner];
            }
        }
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

static Status find_pair(const PairSet *pairs, TermRange *range, int high, int low, int *number)
{
    *number = pairs_look_up(pairs, high, low);
    if (*number < 0) {
        TRY(pairs_find(&range->new_pairs, high, low, number));
        *number += pairs->pairs.count;
    }
    return STATUS_OK;
}

static Status find_pairs(BinPairs *found, const PairSet *pairs, TermRange *range)
{
    const int *bins = found->bins;
    for (int high = 0; high < TERM_ROWS; high++) {
        if ((high > 0 && bins[high] == bins[high - 1]) || !has_bin(range, bins[high])) {
            continue;
        }
        found->pairs[found->count++] = bins[high];
        for (int low = 0; low < high; low++) {
            if (low == 0 || bins[low] != bins[low - 1]) {
                TRY(find_pair(pairs, range, bins[high], bins[low], &found->pairs[found->count++]));
            }
        }
    }
    return STATUS_OK;
}

static inline Status list_by_pair(TermRange *range, int term, const int *rows, const PairSet *pairs,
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
        (bins[3] ^ known->bins[3]) | !known->is_set) {
        *known = (BinPairs){.bins = {bins[0], bins[1], bins[2], bins[3]}, .is_set = true};
        TRY(find_pairs(known, pairs, range));
    }
    TRY(array_reserve(&range->by_pair, (int64_t)range->by_pair.count + MOST_TERM_PAIRS));
    ListItem *added = range->by_pair.items + range->by_pair.count;
#pragma GCC unroll 10
    for (int index = 0; index < MOST_TERM_PAIRS; index++) {
        added[index] = (ListItem){known->pairs[index], term};
    }
    range->by_pair.count += known->count;
    return STATUS_OK;
}

static void clear_rows(const TermPass *pass, const TermRange *range)
{
    const Terms *terms = pass->terms;
    for (int bin = range->first_bin; bin < range->end_bin; bin++) {
        if (terms->bin_blocks.items[bin] > 0) {
            memset(sums_of_row(terms, bin * BIN_ROWS), 0, BIN_ROWS * ROW_TERM_QUADS * QUAD_BYTES);
        }
        memset(&terms->row_shares.items[bin * BIN_ROWS], 0, BIN_ROWS * sizeof(int));
        if (pass->given.row_forces) {
            memset(pass->given.row_forces + 4 * (size_t)bin * BIN_ROWS, 0, BIN_ROWS * QUAD_BYTES);
        }
    }
}

Status term_range_count(const TermPass *pass, TermRange *range)
{
    const Terms *terms = pass->terms;
    clear_rows(pass, range);
    range->by_pair.count = 0;
    TRY(pairs_start_without_any(&range->new_pairs, range->end_bin));
    BinPairs recent[1 << REMEMBERED_BITS] = {0};
    FOR_EACH_TERM_OF (terms, range, term) {
        const Term *own = &pass->given.items[term];
        int rows[TERM_ROWS] = {own->rows[0], term_row(own, 1), term_row(own, 2), term_row(own, 3)};
        add_to_rows(pass, range, rows, term);
        TRY(term_is_shared(own)
                ? list_by_pair(range, shared_number(terms, term), rows, pass->pairs, recent)
                : STATUS_OK);
    }
    for (int bin = range->first_bin; bin < range->end_bin; bin++) {
        int longest = 0;
        for (int row = bin * BIN_ROWS; row < (bin + 1) * BIN_ROWS; row++) {
            longest = int_max(longest, terms->row_shares.items[row]);
        }
        terms->bin_shares.items[bin + 1] = longest;
    }
    TRY(array_resize_zeroed(&range->cursors,
                            pass->pairs->pairs.count + range->new_pairs.pairs.count));
    for (int index = 0; index < range->by_pair.count; index++) {
        range->cursors.items[range->by_pair.items[index].list]++;
    }
    return STATUS_OK;
}

/* Turns each row's number of shares into the place of its first. */
static void clear_shares(const Terms *terms, const TermRange *range)
{
    const int *starts = terms->bin_shares.items;
    for (int row = range->first_bin * BIN_ROWS; row < range->end_bin * BIN_ROWS; row++) {
        terms->row_shares.items[row] = starts[bin_of(row)] * BIN_ROWS + (row & (BIN_ROWS - 1));
    }
    int first = starts[range->first_bin] * BIN_ROWS;
    size_t count = (size_t)(starts[range->end_bin] * BIN_ROWS - first);
    if (count > 0) {
        memset(terms->share_terms.items + first, 0, count * sizeof(int));
        memset(terms->share_weights.items + first, 0, count * sizeof(float));
    }
}

static inline void add_shares(const Terms *terms, const TermRange *range, const Term *term,
                              int number)
{
#pragma GCC unroll 4
    for (int corner = 0; corner < TERM_ROWS; corner++) {
        int row = term->rows[corner];
        if (has_bin(range, bin_of(row)) & (term->weights[corner] != 0)) {
            int place = terms->row_shares.items[row];
            terms->row_shares.items[row] += BIN_ROWS;
            terms->share_terms.items[place] = number;
            terms->share_weights.items[place] = term->weights[corner];
        }
    }
}

void term_range_fill(const TermPass *pass, TermRange *range)
{
    const Terms *terms = pass->terms;
    clear_shares(terms, range);
    FOR_EACH_TERM_OF (terms, range, term) {
        if (term_is_shared(&pass->given.items[term])) {
            add_shares(terms, range, &pass->given.items[term], shared_number(terms, term));
        }
    }
    for (int index = 0; index < range->by_pair.count; index++) {
        ListItem item = range->by_pair.items[index];
        terms->by_pair.values.items[range->cursors.items[item.list]++] = item.value;
    }
}
