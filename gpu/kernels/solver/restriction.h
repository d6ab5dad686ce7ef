/* Takes the residual up the preconditioner's levels, and motions down them.
 *
 * The step along a direction is known only after its product. So a bin sums what the preconditioner
 * needs of both the residual and the product, and the next residual's part follows from those. That
 * leaves an iteration with one sum over the whole system (after Chen and Carson 2020). */
#pragma once

#include "gpu/kernels/solver/cholesky.h"

/* A bin's four quads of `bin_sums`, with r for the residual, p for the direction, q for its product
 * and G^T G for block Jacobi: the wrench of r, Gr . Gr and p . q; that of q, Gr . Gq and Gq . Gq.
 */
typedef struct Restriction {
    Lanes3 forces[2];
    Lanes3 torques[2];
    Lanes squares[2];
    Lanes mixed;
    Lanes curvature;
} Restriction;

INLINE Restriction restriction_zero(void)
{
    Lanes zero = lanes_splat(0.0f);
    Restriction made = {
        {lanes3_zero(), lanes3_zero()}, {lanes3_zero(), lanes3_zero()}, {zero, zero}, zero, zero};
    return made;
}

INLINE Quads load_row_levers(GLOBAL const float *row_levers, int row)
{
    int first = INTERLEAVED(row, 4);
    return quads(lanes3_load(row_levers, first, BIN_ROWS),
                 lanes_load(row_levers, first + 3 * BIN_ROWS));
}

/* Zero at a fixed row. */
INLINE Lanes3 on_free_rows(Quads lever, Lanes3 force)
{
    return lanes3_select(lanes_greater(lever.w, lanes_splat(0.0f)), force, lanes3_zero());
}

INLINE void restrict_rows(Restriction *sum, Lanes3 arm, RowSymmetric root, Lanes3 residual,
                          Lanes3 product)
{
    Lanes3 forces[2] = {residual, product};
    Lanes3 roots[2] = {lower_apply(root, residual), lower_apply(root, product)};
    UNROLLED
    for (int part = 0; part < 2; part++) {
        sum->forces[part] = lanes3_add(sum->forces[part], forces[part]);
        sum->torques[part] = lanes3_add(sum->torques[part], lanes3_cross(arm, forces[part]));
        sum->squares[part] += lanes3_dot(roots[part], roots[part]);
    }
    sum->mixed += lanes3_dot(roots[0], roots[1]);
}

/* As team_store_sums, it is the team's last sum. */
INLINE void store_restriction(Team team, Restriction sum, int bin, GLOBAL float *bin_sums)
{
    Quad parts[BIN_SUM_QUADS] = {
        quads_sum(quads(sum.forces[0], sum.torques[0].x)),
        quads_sum(quads(lanes3(sum.torques[0].y, sum.torques[0].z, sum.squares[0]), sum.curvature)),
        quads_sum(quads(sum.forces[1], sum.torques[1].x)),
        quads_sum(quads(lanes3(sum.torques[1].y, sum.torques[1].z, sum.mixed), sum.squares[1]))};
    team_store_sums(team, bin_sums, BIN_SUM_QUADS * bin, parts, BIN_SUM_QUADS);
}

/* Over all bins, for each member: Gr . Gr, p . q, Gr . Gq and Gq . Gq. */
INLINE Quad sum_bins(Team team, GLOBAL const float *bin_sums, int bin_count)
{
    Quad first = make_quad(0.0f, 0.0f, 0.0f, 0.0f);
    Quad second = first;
    for (int bin = team.member; bin < bin_count; bin += team.size) {
        first += quad_load(bin_sums, BIN_SUM_QUADS * bin + 1);
        second += quad_load(bin_sums, BIN_SUM_QUADS * bin + 3);
    }
    return team_sum(team, make_quad(QUAD_PART(first, z), QUAD_PART(first, w), QUAD_PART(second, z),
                                    QUAD_PART(second, w)));
}

/* The residual's wrench on each body, once the step is taken. */
typedef struct Wrenches {
    int bin_count;
    float step;
    GLOBAL const float *bin_sums;
    GLOBAL float *of_groups; /* by body */
} Wrenches;

INLINE Six wrench_on(Wrenches wrenches, int body)
{
    if (body >= wrenches.bin_count) {
        return SIX_IN(wrenches.of_groups, body);
    }
    Six sums = SIX_IN(wrenches.bin_sums, 2 * body) -
               SIX_IN(wrenches.bin_sums, 2 * body + 1) * wrenches.step;
    return sums * SIX(1.0f, 1.0f, 1.0f, 1.0f, 1.0f, 1.0f);
}

typedef struct Groups {
    GLOBAL const int *child_starts;
    GLOBAL const int *children;
    GLOBAL const float *offsets;
    GLOBAL const float *inverses;
} Groups;

/* Moves each child by block Jacobi, and sums their wrenches. Gives wrenches . motions. */
INLINE float restrict_group(Groups groups, int body, Wrenches wrenches, GLOBAL float *motions)
{
    Six sum = SIX_ZERO;
    Six squares = SIX_ZERO;
    for (int index = groups.child_starts[body]; index < groups.child_starts[body + 1]; index++) {
        int child = groups.children[index];
        Six wrench = wrench_on(wrenches, child);
        Six root = apply_inverse_root(groups.inverses, child, wrench);
        SIX_AT(motions, child) = apply_inverse_root_transposed(groups.inverses, child, root);
        squares += root * root;
        sum += move_wrench(wrench, quad_load(groups.offsets, child));
    }
    SIX_AT(wrenches.of_groups, body) = sum;
    return six_sum(squares);
}

/* A body's own motion and its group's. */
INLINE Six whole_motion(GLOBAL const float *motions, GLOBAL const int *parents,
                        GLOBAL const float *offsets, int body)
{
    return SIX_IN(motions, body) +
           move_motion(SIX_IN(motions, parents[body]), quad_load(offsets, body));
}
