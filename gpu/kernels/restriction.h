/* One step up the preconditioner's levels. */
#pragma once

#include "gpu/kernels/cholesky.h"

/* Solves each child alone, and gives the group their wrenches and their part of r . z. */
INLINE void restrict_group(int body, GLOBAL const int *child_starts, GLOBAL const int *children,
                           GLOBAL const float *offsets, GLOBAL const float *inverses,
                           GLOBAL float *wrenches, GLOBAL float *motions, GLOBAL float *partials)
{
    Six sum = SIX_ZERO;
    Six squares = SIX_ZERO;
    for (int index = child_starts[body]; index < child_starts[body + 1]; index++) {
        int child = children[index];
        Six wrench = SIX_IN(wrenches, child);
        Six root = apply_inverse_root(inverses, child, wrench);
        SIX_AT(motions, child) = apply_inverse_root_transposed(inverses, child, root);
        squares += root * root;
        sum += move_wrench(wrench, quad_load(offsets, child));
    }
    SIX_AT(wrenches, body) = sum;
    partials[body] = six_sum(squares);
}
