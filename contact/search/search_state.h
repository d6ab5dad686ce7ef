/* What the passes of the pair search share, and keep from one search to the next. */
#pragma once

#include <stdatomic.h>

#include "contact/search/near_skin.h"
#include "contact/search/patch_grid.h"

enum {
    ROWS_PER_BATCH = 8 /* some microseconds of work */
};

/* Boxes that held a patch, with a margin, at each end of the move when the patches were linked. */
typedef struct LooseBounds {
    Bounds at[2];
    bool is_left;      /* the patch has left them; until it is linked again */
    unsigned followed; /* the number of the last search that followed it */
} LooseBounds;

/* A soft patch's links: to colliders, itself and later soft patches, in that order. Its memory is
 * kept for whichever patch next has its number. */
typedef struct Row {
    ARRAY(Link) links;
    ARRAY(Candidate) candidates; /* link after link */
    atomic_bool touches;         /* the patch had a contact in the last sweep, or a glance since */
} Row;

/* A run of rows that one thread does. */
typedef struct Batch {
    ContactArray contacts;
    int first_contact;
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
    IntArray moving;   /* the patches that can move: the soft ones, then those of colliders */
    IntArray followed; /* the same, but for skin that is far from them all in this search */
    unsigned number;   /* of this search */
    NearSkin skin;
    BoundsArray extents; /* of each chunk of followed patches, at each end of the move */
    int row_count;       /* one for each soft patch */
    ARRAY(Row) rows;     /* these two never shrink */
    ARRAY(Batch) batches;
    PatchGrid still_grid;
    PatchGrid moving_grid;
    bool links_all;  /* in this search; or else only the patches that have left their boxes */
    MortonTree left; /* then: those patches */
    bool remembers;  /* whether the last search's work holds */
} PairSearch;

static inline Batch *batch_of_row(const PairSearch *search, int row)
{
    return &search->batches.items[row / ROWS_PER_BATCH];
}
