/* The pair search, in three passes. Mark: each patch's box goes into a grid. Test: patches that the
 * grid brings together are filtered down to candidates, and those to touches. Apply: the touches
 * are written out in order.
 *
 * Each level is kept between searches, and redone only where motion has used up its margin. */
#pragma once

#include "cloth/contact/search/narrow.h"
#include "cloth/contact/search/patch_grid.h"

enum {
    ROWS_PER_BATCH = 16 /* some microseconds of work */
};

/* Boxes that held a patch, with a margin, at each end of the move when the patches were linked. */
typedef struct LooseBounds {
    Bounds at[2];
} LooseBounds;

/* A soft patch's links: to colliders, itself and later soft patches, in that order. Its memory is
 * kept for whichever patch next has its number. */
typedef struct Row {
    ARRAY(Link) links;
    ARRAY(Candidate) candidates; /* link after link */
} Row;

/* A run of rows that one thread does. */
typedef struct Batch {
    TouchArray touches;
    int first_touch;
    Status status;
    IntArray found; /* scratch, as is the next */
    ARRAY(Link) links;
} Batch;

typedef struct PairSearch {
    const Surfaces *surfaces;
    Pool *pool;
    const PairKernels *kernels;
    ARRAY(PatchMove) moves; /* for each patch, as are the next two */
    ARRAY(PatchChange) changes;
    ARRAY(LooseBounds) loose;
    IntArray moving; /* the patches that can move */
    int row_count;   /* one for each soft patch */
    ARRAY(Row) rows; /* these two never shrink */
    ARRAY(Batch) batches;
    PatchGrid still_grid;
    PatchGrid moving_grid;
    bool remembers; /* whether the last search's work holds */
} PairSearch;

static inline Batch *batch_of_row(const PairSearch *search, int row)
{
    return &search->batches.items[row / ROWS_PER_BATCH];
}

/* Fills a zeroed PairSearch. The arguments are as for sweeper_create, and must outlive it. */
Status pair_search_init(PairSearch *search, const Surfaces *surfaces, Device *device, Pool *pool);
void pair_search_free(PairSearch *search);

/* After the cloths have changed. */
Status pair_search_reset(PairSearch *search);

/* As sweeper_sweep, with no pair exempt. */
Status pair_search_run(PairSearch *search, const Vec3 *from, const Vec3 *to, double reach,
                       TouchArray *touches);
