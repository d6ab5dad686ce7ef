/* Which boundary sides of a Surface its threads sew together. A side is 3 * face + k. */
#pragma once

#include "mesh/surface/surface.h"

/* One side, and the run of sides opposite it. */
typedef struct Stitch {
    int side;
    int other_side; /* the run's first */
    int first_point;
    int count;    /* of the run's sides; it has one more point */
    bool opposed; /* whether they run against each other, as they do where the windings agree */
} Stitch;

/* A zeroed Stitches is empty. */
typedef struct Stitches {
    ARRAY(Stitch) list;
    IntArray points; /* the positions along the runs */
} Stitches;

/* Replaces `stitches`. A side is sewn to the run whose ends are threaded to its own, directly or
 * through other threads, and so are the two sides at a dart's tip. Two runs of several sides are
 * an opening, such as a hem. Each sheet of the surface must wind one way. */
Status surface_find_stitches(const Surface *surface, Stitches *stitches);
void stitches_free(Stitches *stitches);
