/* What goes into a System and what comes out. gpu/system.h has the equation. */
#pragma once

#include "gpu/buffer.h"

typedef struct System System;

/* Two nodes that are neighbours, and how stiffly, in any unit. Pairs may repeat. */
typedef struct NodeLink {
    int nodes[2];
    float strength;
} NodeLink;

typedef ARRAY(NodeLink) NodeLinkArray;

/* The nodes from `first` to `end` - 1. */
typedef struct NodeRange {
    int first;
    int end;
} NodeRange;

typedef ARRAY(NodeRange) NodeRangeArray;

/* Rows a and b, whose K_ab gets one block added and K_ba its transpose. A coupling whose first row
 * is negative is skipped. Pairs may repeat. */
typedef struct Coupling {
    int rows[2];
} Coupling;

typedef ARRAY(Coupling) CouplingArray;

/* Where K has entries. A dyad is a block of rank one, which takes under half the room and time. */
typedef struct Pattern {
    CouplingArray blocks;
    CouplingArray dyads;
} Pattern;

static inline void pattern_free(Pattern *pattern)
{
    array_free(&pattern->blocks, &pattern->dyads);
}

/* A term beside the matrix, such as a contact. It need not be in the matrix's pattern. */
typedef struct Term {
    int rows[4];        /* distinct; those that are unused come last, and are negative */
    float weights[4];   /* w; zero where unused */
    float stiffness[6]; /* S, positive semi-definite: xx, yy, zz, xy, xz, yz */
} Term;

typedef struct TermList {
    const Term *items;
    int count;
    /* Unless these are NULL, each term's force is also shared among its rows by their weights. */
    const Vec3 *forces;
    float *row_forces; /* a quad a row */
} TermList;

/* What the caller's kernels fill in and read. They are valid from one system_set_pattern to the
 * next. */
typedef struct SystemBuffers {
    Buffer *blocks;   /* nine floats for each of the pattern's, row-major */
    Buffer *dyads;    /* a quad for each: see kernels/solver/dyads.h */
    Buffer *mass;     /* two quads a row: M as xx, yy, zz, spare; xy, xz, yz, spare */
    Buffer *places;   /* a quad a row: the position less one point near them all, and 1 if the row
                         is free or 0 if fixed. Only the preconditioner reads the positions. */
    Buffer *right;    /* a quad a row: the right-hand side */
    Buffer *solution; /* a quad a row */
} SystemBuffers;

typedef struct SolveLimits {
    /* It stops when sqrt(r . z), an estimate of the error in the energy norm, is under this share
     * of its first value; or, after one iteration, under `absolute`. */
    double relative;
    double absolute;
    int iterations;
} SolveLimits;

typedef struct SolveResult {
    int iterations;
    double first_error; /* sqrt(r . z) before the first iteration; not finite if the input is not */
    double work;        /* right . solution */
} SolveResult;

/* A system's matrix on the host, as plain compressed rows with no padding rows. */
typedef struct MatrixCopy {
    IntArray row_nodes;  /* the node of each row */
    IntArray row_starts; /* into columns; one more than there are rows */
    IntArray columns;    /* rows, off the diagonal */
    FloatArray values;   /* nine for each column, row-major */
    FloatArray diagonal; /* nine for each row: M_i less the sum of its K_ij */
} MatrixCopy;
