/* The terms beside the matrix, packed for kernels. See kernels/solver/layout.h.
 *
 * A term of one row joins that row's mass. The others are `shared`: a product finds each one's
 * force, and then rows gather their `shares` of those, in bins as the matrix is. */
#pragma once

#include <stdatomic.h>

#include "base/os/memory.h"
#include "gpu/kernels/solver/layout.h"
#include "gpu/solver/lists.h"
#include "gpu/solver/pairs.h"
#include "gpu/solver/problem.h"

enum {
    MOST_TERM_RANGES = 16
};

typedef struct TermMark {
    uint16_t ranges; /* a bit for each that it touches */
    uint16_t shared; /* how many before it in its chunk are */
} TermMark;

typedef struct TermChunk {
    unsigned ranges;
    int shared_count;
    int first_shared;
} TermChunk;

/* See term_range.h. It has each pair whose higher bin it has. */
typedef struct TermRange {
    unsigned bit;
    int first_bin;
    int end_bin;
    Status status;
    PairSet new_pairs; /* it numbers them on from those that are known */
    ARRAY(ListItem) by_pair;
    IntArray cursors;             /* by pair */
    char apart[CACHE_LINE_BYTES]; /* from the next, which another thread writes */
} TermRange;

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
    ARRAY(TermMark) marks;
    ARRAY(TermChunk) chunks;
    ARRAY(atomic_bool) touched; /* by bin, as is the next */
    ByteArray bin_ranges;
    int range_count;
    TermRange ranges[MOST_TERM_RANGES];
} Terms;
