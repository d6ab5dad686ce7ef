/* Opens a sheet of a solid's faces by parting their nodes, so that its surface stays closed,
 * manifold and free of crossings. No volume is lost. */
#pragma once

#include "solid/fracture/star.h"

/* One of the nodes that a node has become. */
typedef struct PartedNode {
    int node;
    int parent;
    double step; /* m: how far it steps back where it has room */
} PartedNode;

/* Working memory, ready once its first three are set. */
typedef struct Cracker {
    SolidState *state;
    StarIndex index;
    DoubleArray room; /* m, by node: how far it may be moved; 0 for one that must not part */
    SolidState before;
    ByteArray is_cut; /* by node */
    ARRAY(PartedNode) parted;
} Cracker;

void cracker_free(Cracker *cracker);

typedef enum CrackOutcome {
    CRACK_OPENED,
    CRACK_EMPTY,    /* it would only break off fragments */
    CRACK_HINDERED, /* some nodes cannot part cleanly, and now have no room */
} CrackOutcome;

/* `sides` has 4 tetrahedron + side for each face, and may be changed. The state changes only if the
 * crack opens. */
Status crack_open(Cracker *cracker, IntArray *sides, CrackOutcome *outcome);
