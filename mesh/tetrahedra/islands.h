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
    IntArray of_tetrahedron;
    IslandSearch searches[2];
} Islands;

void islands_free(Islands *islands);

/* Numbers them from 0, in the order of their first tetrahedra. In linear time, without recursion.
 */
Status islands_find(const SolidMesh *mesh, Islands *islands);

/* Removes the link across one side, as solid_mesh_detach does, from a mesh whose islands have been
 * found, and keeps those true. It searches only until the two sides meet, or the smaller part runs
 * out. That part gets the next number, and no other changes. */
Status islands_remove(SolidMesh *mesh, Islands *islands, int tetrahedron, int side);
