/* A symmetric positive definite system over nodes of three unknowns, solved on a device.
 *
 *     (A x)_i = M_i x_i + sum over j of K_ij (x_j - x_i) + sum over terms t of w_ti S_t (w_t . x)
 *
 * Mass stays apart from stiffness, so that rounding cannot resist a translation. Nodes are
 * reordered into rows, and padding rows fill each bin. A fixed row, as every padding row is, has
 * no unknowns: its solution is zero. A `quad` is four floats: x, y, z and a spare. */
#pragma once

#include "gpu/buffer.h"

typedef struct System System;

/* Two nodes that are neighbours, and how stiffly, in any unit. Pairs may repeat. */
typedef struct NodeLink {
    int nodes[2];
    float strength;
} NodeLink;

typedef ARRAY(NodeLink) NodeLinkArray;

/* Rows a and b, whose K_ab gets one block of `blocks` added and K_ba its transpose. A coupling
 * whose first row is negative is skipped. Pairs may repeat. */
typedef struct Coupling {
    int rows[2];
} Coupling;

typedef ARRAY(Coupling) CouplingArray;

/* A term beside the matrix, such as a contact. It need not be in the matrix's pattern. */
typedef struct Term {
    int rows[4];        /* distinct; a negative one is unused */
    float weights[4];   /* w */
    float stiffness[6]; /* S, positive semi-definite: xx, yy, zz, xy, xz, yz */
} Term;

/* What the caller's kernels fill in and read. They are valid from one system_set_pattern to the
 * next. */
typedef struct SystemBuffers {
    Buffer *blocks;   /* nine floats a coupling: its block, row-major */
    Buffer *mass;     /* two quads a row: M as xx, yy, zz, spare; xy, xz, yz, spare */
    Buffer *places;   /* a quad a row: the position less one point near them all, and 1 if the row
                         is free or 0 if fixed. Only the preconditioner reads the positions. */
    Buffer *right;    /* a quad a row: the right-hand side */
    Buffer *solution; /* a quad a row */
} SystemBuffers;

typedef struct SolveLimits {
    /* It stops when sqrt(r . z), an estimate of the error in the energy norm, is under this share
     * of its first value. */
    double relative;
    int iterations;
    /* If its first value is over `large`, then `rough` times that is enough. */
    double large;
    double rough;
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

typedef enum Preconditioner {
    /* Block Jacobi, plus the rigid motions of clusters. Those are solved for exactly where that is
     * cheap enough, and else through clusters of clusters. */
    PRECONDITIONER_FASTEST,
    /* The others are for tests and measurements. */
    PRECONDITIONER_BLOCK_JACOBI,
    PRECONDITIONER_MOST_LEVELS, /* as on a GPU */
} Preconditioner;

Status system_create(Device *device, System **system);
void system_free(System *system);

/* Call it before system_set_pattern. */
void system_choose_preconditioner(System *system, Preconditioner preconditioner);

/* Clusters the nodes and gives each a row. `positions` has one for each node. */
Status system_order(System *system, const Vec3 *positions, int node_count, const NodeLink *links,
                    int link_count);
int system_row_count(const System *system);
const int *system_node_rows(const System *system);
/* The node of each row; -1 for padding. */
const int *system_row_nodes(const System *system);

/* Fixes the pattern of K, and drops all terms. */
Status system_set_pattern(System *system, const Coupling *couplings, int count, Error *error);
/* Drops all terms and what was learnt from them, as if the same pattern were set again. */
Status system_restart(System *system, Error *error);
const SystemBuffers *system_buffers(const System *system);

/* Replaces the terms. */
Status system_set_terms(System *system, const Term *terms, int count, Error *error);

/* Sums `blocks` into K, and prepares the preconditioner from K, `mass`, `places` and the terms. */
Status system_assemble(System *system, Error *error);

/* Preconditioned conjugate gradients from zero, on what was last assembled. */
Status system_solve(System *system, SolveLimits limits, SolveResult *result, Error *error);

/* Replaces `matrix` with what was last assembled, without the terms. */
Status system_copy_matrix(System *system, MatrixCopy *matrix, Error *error);
void matrix_copy_free(MatrixCopy *matrix);
