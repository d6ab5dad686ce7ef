/* Islands: the sets of tetrahedra that hang together by their faces. */
#pragma once

#include "mesh/solid/solid_mesh.h"

/* A zeroed Islands is empty. Used again, it allocates nothing. */
typedef struct Islands {
    int count;
    IntArray of_tetrahedron; /* from 0, in the order of each island's first tetrahedron */
    ARRAY(uint64_t) visited; /* a bit for each tetrahedron */
    IntArray pending;
} Islands;

void islands_free(Islands *islands);

/* In linear time, without recursion. */
Status islands_find(const SolidMesh *mesh, Islands *islands);

/* Replaces `piece` with one island, as a mesh of its own in the same order. `nodes` gets the
 * mesh's node for each of the piece's. */
Status islands_copy(const SolidMesh *mesh, const Islands *islands, int island, SolidMesh *piece,
                    IntArray *nodes);
