/* Checks on a Mesh that do not lean on the code under test. */
#pragma once

#include "mesh/adjacency.h"
#include "mesh/diff.h"

typedef struct Topology {
    int euler;       /* over Nodes */
    int chart_euler; /* over Verts, so that seams count as cuts */
    int boundaries;  /* connected sets of boundary edges */
    int threads;
} Topology;

Topology topology_of(const Mesh *mesh);
void assert_topology(const Mesh *mesh, Topology expected);

void assert_valid(const Mesh *mesh);

/* That the diff names exactly the elements that came, went or differ in any byte, each once. */
void assert_diff_is_real(const Mesh *before, const Mesh *after, const MeshDiff *diff);
/* The same, but `changed` may also name an element that has changed back. */
void assert_diff_covers(const Mesh *before, const Mesh *after, const MeshDiff *diff);
void assert_same_mesh(const Mesh *a, const Mesh *b);
