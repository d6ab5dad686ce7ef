/* Where the background's edges cross a surface, and which points are warped onto it instead. */
#pragma once

#include "base/sort.h"
#include "mesh/tetrahedra/fill/background.h"

typedef struct Cut {
    int inside; /* the edge's points */
    int outside;
    bool is_long;    /* whether it runs along an axis, as between two corners or two centres */
    double fraction; /* of the way in */
    Vec3 position;
} Cut;

/* A zeroed Cuts is empty. */
typedef struct Cuts {
    ARRAY(Cut) all;   /* by rising inside point */
    KeyedArray warps; /* by rising point, the cut that it has moved to */
} Cuts;

/* A cut that is too near an end of its edge draws that point, which becomes SIDE_ON. A cut with
 * such an end stays in the list, but no longer counts. */
Status cuts_find(const Octree *octree, const Background *background, const Shell *shell,
                 ByteArray *sides, Cancel cancel, Cuts *cuts, Error *error);
void cuts_free(Cuts *cuts);
