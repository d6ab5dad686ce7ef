/* How the solver's buffers are laid out. Both the host and kernels read this.
 *
 * Values that belong to rows or terms are interleaved a bin at a time: all 16 of the first value,
 * then all 16 of the second. A `slot` is one off-diagonal block for each row of a bin.
 *
 * A `body` is a bin, or at a higher level a group of bodies, that moves rigidly. Its six unknowns
 * are a translation and a rotation about its centre, padded to eight floats. */
#pragma once

#include "gpu/kernels/lanes/shape.h"

enum {
    BLOCK_VALUES = 9,     /* 3x3, row-major */
    DYAD_VALUES = 4,      /* see dyads.h */
    SYMMETRIC_VALUES = 6, /* xx, yy, zz, xy, xz, yz */
    TERM_ROWS = 4,
    TERM_VALUES = TERM_ROWS + SYMMETRIC_VALUES, /* weights, then stiffness */
    /* Not interleaved, since the host adds to one row at a time. They are the sums of w w S over a
     * row's own terms and over those that it shares, each as three values in each of two quads. */
    ROW_TERM_QUADS = 4,
    BIN_SUM_QUADS = 4, /* see restriction.h */
    HALO_PARTS = 3,    /* see halo.h */
    HALO_ROWS = HALO_PARTS * BIN_ROWS,
    SIX_FLOATS = 8,
    BODY_BLOCK_FLOATS = 6 * SIX_FLOATS,
};

/* The integers that place a bin. Its slots of whole blocks come first, and then those of dyads,
 * up to the next bin's first. */
enum {
    BIN_FIRST_SLOT,
    BIN_FIRST_DYAD,
    BIN_FIRST_FAR,   /* the first slot that its halo does not serve */
    BIN_FIRST_VALUE, /* over BIN_ROWS */
    BIN_FIELDS
};

/* The floats that carry conjugate gradients from one kernel to the next. */
enum {
    PROGRESS_DONE,
    PROGRESS_ITERATIONS,
    PROGRESS_FIRST_ERROR, /* r . z */
    PROGRESS_ERROR,
    PROGRESS_ROW_ERROR, /* block Jacobi's part of the next one */
    PROGRESS_WORK,
    PROGRESS_STEP,
    PROGRESS_MOMENTUM,
    PROGRESS_FLOATS
};

/* Where the first value of `element` is, when each element has `values` of them. */
#define INTERLEAVED(element, values)                                                               \
    ((int)((unsigned)(element) / BIN_ROWS * (BIN_ROWS * (values)) + (unsigned)(element) % BIN_ROWS))
