/* Islands: the sets of tetrahedra that hang together by their faces. */
#pragma once

#include "mesh/tetrahedra/solid_mesh.h"

/* A breadth-first search. Between calls, it has visited nothing. */
typedef struct IslandSearch {
    ARRAY(uint64_t) visited; /* a bit for each tetrahedron */
    IntArray queue;
    int next;
} IslandSearch;

/* A zeroed Islands is empty. Used again, it allocates nothing. */
typedef struct Islands {
    int count;
    int numbers; /* given so far: more than the count, once an island has been removed */
    IntArray of_tetrahedron;
    IslandSearch searches[2];
} Islands;

void islands_free(Islands *islands);

/* Numbers them from 0, in the order of their first tetrahedra. In linear time, without recursion.
 */
Status islands_find(const SolidMesh *mesh, Islands *islands);

/* Removes a tetrahedron as solid_mesh_remove does, from a mesh whose islands have been found, and
 * keeps those true. It searches only until the neighbours meet, or the smaller part runs out. That
 * part gets a new number, and no other changes. */
void islands_remove(SolidMesh *mesh, Islands *islands, int tetrahedron);

/* Replaces `piece` with one island, as a mesh of its own in the same order. `nodes` gets the
 * mesh's node for each of the piece's. */
Status islands_copy(const SolidMesh *mesh, const Islands *islands, int island, SolidMesh *piece,
                    IntArray *nodes);
