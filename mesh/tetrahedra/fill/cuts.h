/* Where a lattice's edges cross a surface, and which points are warped onto it instead. */
#pragma once

#include "base/sort.h"
#include "mesh/tetrahedra/fill/sides.h"

/* An edge between two corners or two centres is long; one between a corner and a centre is short.
 */
typedef struct Cut {
    int inside; /* the edge's points */
    int outside;
    double fraction; /* of the way in */
    Vec3 position;
} Cut;

/* A zeroed Cuts is empty. */
typedef struct Cuts {
    ARRAY(Cut) all;   /* by rising inside point */
    KeyedArray warps; /* by rising point, the cut that it has moved to */
} Cuts;

static inline bool cut_is_long(const Cut *cut)
{
    return cut->inside % 2 == cut->outside % 2;
}

/* A cut that is too near an end of its edge draws that point, which becomes SIDE_ON. A cut with
 * such an end stays in the list, but no longer counts. */
Status cuts_find(const Lattice *lattice, const Shell *shell, ByteArray *sides, Cancel cancel,
                 Cuts *cuts, Error *error);
void cuts_free(Cuts *cuts);
