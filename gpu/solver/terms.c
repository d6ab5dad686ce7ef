#include "gpu/solver/terms.h"

#include "gpu/kernels/solver/layout.h"

/* Moves the used corners to the front, and returns their number. */
static int compact(const Term *term, int rows[TERM_ROWS], float weights[TERM_ROWS])
{
    int used = 0;
    for (int corner = 0; corner < TERM_ROWS; corner++) {
        rows[used] = term->rows[corner];
        weights[used] = term->weights[corner];
        used += term->rows[corner] >= 0;
    }
    return used;
}

static void add_to_row(Terms *terms, int row, bool is_shared, float weight, const float *stiffness)
{
    int first = INTERLEAVED(row, ROW_TERM_VALUES) + is_shared * SYMMETRIC_VALUES * BIN_ROWS;
    float *sums = &terms->row_terms.items[first];
    for (int value = 0; value < SYMMETRIC_VALUES; value++) {
        sums[value * BIN_ROWS] += weight * weight * stiffness[value];
    }
}

static Status list_by_pair(Terms *terms, int term, const int *rows, int used, PairSet *pairs)
{
    int bins[TERM_ROWS];
    int count = 0;
    for (int corner = 0; corner < used; corner++) {
        int bin = rows[corner] / BIN_ROWS;
        bool is_new = true;
        for (int other = 0; other < count; other++) {
            is_new &= bins[other] != bin;
        }
        bins[count] = bin;
        count += is_new;
    }
    for (int one = 0; one < count; one++) {
        TRY(lists_add(&terms->by_pair, bins[one], term));
        for (int other = 0; other < one; other++) {
            int pair = 0;
            TRY(pairs_find(pairs, int_max(bins[one], bins[other]), int_min(bins[one], bins[other]),
                           &pair));
            TRY(lists_add(&terms->by_pair, pair, term));
        }
    }
    return STATUS_OK;
}

static Status add_term(Terms *terms, const Term *term, PairSet *pairs)
{
    int rows[TERM_ROWS];
    float weights[TERM_ROWS];
    int used = compact(term, rows, weights);
    for (int corner = 0; corner < used; corner++) {
        add_to_row(terms, rows[corner], used > 1, weights[corner], term->stiffness);
    }
    if (used < 2) {
        return STATUS_OK;
    }
    int number = terms->shared_count++;
    int *packed_rows = &terms->rows.items[INTERLEAVED(number, TERM_ROWS)];
    float *values = &terms->values.items[INTERLEAVED(number, TERM_VALUES)];
    for (int corner = 0; corner < TERM_ROWS; corner++) {
        packed_rows[corner * BIN_ROWS] = rows[corner < used ? corner : 0];
        values[corner * BIN_ROWS] = corner < used ? weights[corner] : 0;
        terms->row_shares.items[packed_rows[corner * BIN_ROWS]] += values[corner * BIN_ROWS] != 0;
    }
    for (int value = 0; value < SYMMETRIC_VALUES; value++) {
        values[(TERM_ROWS + value) * BIN_ROWS] = term->stiffness[value];
    }
    return list_by_pair(terms, number, rows, used, pairs);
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
    TRY(array_resize_zeroed(&terms->row_terms, row_count * ROW_TERM_VALUES));
    TRY(array_resize_zeroed(&terms->row_shares, row_count));
    TRY(array_resize_zeroed(&terms->rows, (int64_t)padded_count(count) * TERM_ROWS));
    TRY(array_resize_zeroed(&terms->values, (int64_t)padded_count(count) * TERM_VALUES));
    for (int term = 0; term < count; term++) {
        TRY(add_term(terms, &given[term], pairs));
    }
    TRY(buffer_lend_array(device, &terms->device.row_terms, &terms->row_terms));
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
    buffers_free(&terms->device.row_terms, &terms->device.rows, &terms->device.values,
                 &terms->device.bin_shares, &terms->device.share_terms,
                 &terms->device.share_weights, &terms->device.forces);
    lists_free(&terms->by_pair);
    array_free(&terms->row_terms, &terms->rows, &terms->values, &terms->bin_shares,
               &terms->share_terms, &terms->share_weights, &terms->row_shares);
}
