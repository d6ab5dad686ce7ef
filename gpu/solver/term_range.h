/* The part of packing terms that scatters to rows and to pairs of bins. Each thread takes a range
 * of bins, and goes through the terms that touch it in their order. So no result depends on the
 * ranges. Private to terms.c. */
#pragma once

#include "gpu/solver/packed_terms.h"

enum {
    MARKS_PER_CHUNK = 512
};

typedef struct TermPass {
    Terms *terms;
    TermList given;
    const PairSet *pairs;
} TermPass;

static inline bool term_is_shared(const Term *term)
{
    return term->rows[1] >= 0;
}

/* An unused corner repeats the first, so that loops over them need no branch. */
static inline int term_row(const Term *term, int corner)
{
    int row = term->rows[corner];
    return row + ((row >> 31) & (term->rows[0] - row));
}

static inline int bin_of(int row)
{
    return (int)((unsigned)row / BIN_ROWS);
}

/* Sums its rows' stiffnesses and forces, and lists its pairs' terms. Leaves each bin's longest row
 * of shares in the next bin's `bin_shares`, and each pair's number of terms in `cursors`. */
Status term_range_count(const TermPass *pass, TermRange *range);

/* Once those are summed into starts: fills in its bins' shares and its pairs' lists. */
void term_range_fill(const TermPass *pass, TermRange *range);
