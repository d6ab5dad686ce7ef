/* A matrix of 3x3 blocks in BIN-CSR (Weber, Bender, Schnoes, Stork and Fellner 2012): rows are
 * packed into bins, padded to the bin's longest and interleaved. See kernels/solver/layout.h. */
#pragma once

#include <assert.h>

#include "gpu/kernels/solver/layout.h"
#include "gpu/solver/halos.h"
#include "gpu/solver/lists.h"
#include "gpu/solver/pairs.h"
#include "gpu/solver/problem.h"

typedef enum SlotKind {
    SLOT_OF_BLOCKS,
    SLOT_OF_DYADS,
    SLOT_KINDS
} SlotKind;

typedef struct Bin {
    int first_slots[SLOT_KINDS];
    int first_far;
    int first_value;
} Bin;

static_assert(sizeof(Bin) == BIN_FIELDS * sizeof(int), "kernels read it as integers");

/* One side of a coupling. */
typedef struct HalfCoupling {
    int column;
    int source; /* twice the coupling's number, plus one if transposed */
} HalfCoupling;

/* Halves by row. */
typedef struct HalfRows {
    IntArray starts;
    ARRAY(HalfCoupling) halves;
} HalfRows;

typedef struct BinMatrix {
    int bin_count;
    ARRAY(Bin) bins;  /* and one more, where the last ends */
    IntArray columns; /* BIN_ROWS a slot; a row's own number is padding */
    Halos halos;

    /* A slot is the sum of its sources. Each source is, for every lane, the first float of a
     * coupling's block or dyad; its kind has bit n set if lane n uses that, and bit 16 + n to
     * transpose. */
    IntArray slot_sources;
    IntArray sources;
    ARRAY(uint32_t) source_kinds;

    IntArray bin_pairs; /* each bin's first pair with a lower bin, then the number of pairs */
    Lists entries;      /* for each pair of bins, its blocks: a slot times BIN_ROWS, plus a lane */

    struct {
        Buffer *bins, *columns, *slot_sources, *sources, *source_kinds, *bin_pairs;
        Buffer *values;
        Buffer *inertia; /* mass, with the terms of one row */
        Buffer *jacobi;  /* the inverse Cholesky factor of each diagonal block */
        Buffer *levers, *row_levers;
    } device;

    HalfRows rows[SLOT_KINDS];
    IntArray marks;      /* for each column */
    IntArray last_pairs; /* for each bin, as the lower one */
    IntArray counts;
    IntArray places;
} BinMatrix;

/* Lays the matrix out and uploads its pattern. `pairs` is replaced with the bins it joins. */
Status bin_matrix_set_pattern(BinMatrix *matrix, Device *device, int bin_count,
                              const Pattern *pattern, PairSet *pairs);
void bin_matrix_free(BinMatrix *matrix);

static inline size_t bin_matrix_value_bytes(const BinMatrix *matrix)
{
    return (size_t)matrix->bins.items[matrix->bin_count].first_value * BIN_ROWS * sizeof(float);
}
