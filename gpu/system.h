/* A symmetric positive definite system over nodes of three unknowns, solved on a device.
 *
 *     (A x)_i = M_i x_i + sum over j of K_ij (x_j - x_i) + sum over terms t of w_ti S_t (w_t . x)
 *
 * Mass stays apart from stiffness, so that rounding cannot resist a translation. Nodes are
 * reordered into rows, and padding rows fill each bin. A fixed row, as every padding row is, has
 * no unknowns: its solution is zero. A `quad` is four floats: x, y, z and a spare. */
#pragma once

#include "gpu/solver/problem.h"

Status system_create(Device *device, System **system);
void system_free(System *system);

/* For the next system_order: each range of nodes, which must have no link, moves only as a rigid
 * body. The preconditioner offers them no other motion, so no solution has any. */
Status system_set_rigid(System *system, const NodeRangeArray *ranges);

/* Clusters the nodes and gives each a row. `positions` has one for each node. */
Status system_order(System *system, const Vec3 *positions, int node_count, const NodeLink *links,
                    int link_count);
int system_row_count(const System *system);
const int *system_node_rows(const System *system);
/* The node of each row; -1 for padding. */
const int *system_row_nodes(const System *system);

/* Fixes the pattern of K, and drops all terms. */
Status system_set_pattern(System *system, const Pattern *pattern, Error *error);
/* Drops all terms and what was learnt from them, as if the same pattern were set again. */
Status system_restart(System *system, Error *error);
const SystemBuffers *system_buffers(const System *system);

/* Replaces the terms. The pool may be NULL, and changes no result. */
Status system_set_terms(System *system, Pool *pool, TermList terms, Error *error);

/* The host's part of system_assemble, which may be done earlier: it needs only the terms. */
Status system_plan(System *system);

/* Sums `blocks` and `dyads` into K, and prepares the preconditioner from K, `mass`, `places` and
 * the terms. */
Status system_assemble(System *system, Error *error);

/* Conjugate gradients from zero, on what was last assembled. The preconditioner is block Jacobi,
 * plus the rigid motions of clusters. Those are solved for exactly where that is cheap enough, and
 * else through clusters of clusters. */
Status system_solve(System *system, SolveLimits limits, SolveResult *result, Error *error);

/* Replaces `matrix` with what was last assembled, without the terms. */
Status system_copy_matrix(System *system, MatrixCopy *matrix, Error *error);
void matrix_copy_free(MatrixCopy *matrix);
