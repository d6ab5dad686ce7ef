/* What a System is made of. Private to gpu/, its tests and its measurements. */
#pragma once

#include "gpu/solver/bin_matrix.h"
#include "gpu/solver/levels.h"
#include "gpu/solver/terms.h"

struct System {
    Device *device;
    bool is_serial_slow; /* as on a GPU: so it has more levels, and less to solve at the top */
    int most_small;      /* as a LevelsInput has it */
    NodeRangeArray rigid_nodes;
    IntArray rigid_ends; /* by rigid body: of its bins, which come before all others */
    Clusters clusters;
    IntArray node_rows;
    IntArray row_nodes;

    SystemBuffers buffers;
    BinMatrix matrix;
    Terms terms;
    /* Bins that the matrix joins, or that any term has since the pattern was set. Contacts come and
     * go, and keeping their pairs saves planning the levels again. */
    PairSet pairs;
    int planned_pairs;
    Levels levels;

    int last_iterations[2]; /* of a solve with no absolute limit, and of one with one */
    Buffer *progress;
    Buffer *direction; /* a quad a row */
    Buffer *product;   /* three floats a row, interleaved */
    Buffer *residual;  /* the same */
};

/* The parts of system_solve, which wait for nothing. */
void system_begin_solve(System *system, SolveLimits limits);
void system_iterate(System *system, SolveLimits limits);

/* product = A direction on the free rows, unless progress says done. */
void system_multiply(System *system);
