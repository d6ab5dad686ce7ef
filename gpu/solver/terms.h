/* The terms beside the matrix, packed for kernels. See kernels/solver/layout.h.
 *
 * A term of one row joins that row's mass. The others are `shared`: a product finds each one's
 * force, and then rows gather their `shares` of those, in bins as the matrix is. */
#pragma once

#include "gpu/solver/lists.h"
#include "gpu/solver/pairs.h"
#include "gpu/solver/problem.h"

typedef struct Terms {
    int count;
    int shared_count;
    FloatArray row_terms; /* in blocks of a bin each */
    IntArray bin_blocks;  /* by bin: one more than its block, or 0 for none */
    IntArray rows;        /* an unused corner repeats the first, with no weight */
    FloatArray values;
    IntArray bin_shares;
    IntArray share_terms;
    FloatArray share_weights;
    Lists by_pair; /* for each pair of bins, the shared terms that join them */

    struct {
        Buffer *row_terms, *bin_blocks, *rows, *values, *bin_shares, *share_terms, *share_weights,
            *forces;
    } device;

    IntArray row_shares;
} Terms;

/* Replaces the terms, and adds to `pairs` any bins that they are the first to join. */
Status terms_set(Terms *terms, Device *device, int bin_count, const Term *given, int count,
                 PairSet *pairs);
void terms_free(Terms *terms);
