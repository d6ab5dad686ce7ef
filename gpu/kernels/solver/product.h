/* Multiplies by the matrix and the terms. gpu/solver/bin_matrix.h and terms.h describe the buffers.
 */
#pragma once

#include "gpu/kernels/solver/layout.h"

#define apply_terms_ARGUMENTS(IN, OUT, VALUE)                                                      \
    IN(float, progress)                                                                            \
    IN(int, term_rows)                                                                             \
    IN(float, term_values)                                                                         \
    IN(float, direction)                                                                           \
    OUT(float, term_forces)

#define multiply_ARGUMENTS(IN, OUT, VALUE)                                                         \
    IN(float, progress)                                                                            \
    IN(int, bins)                                                                                  \
    IN(int, columns)                                                                               \
    IN(int, halo_rows)                                                                             \
    IN(int, halo_places)                                                                           \
    IN(float, values)                                                                              \
    IN(float, inertia)                                                                             \
    VALUE(int, has_terms)                                                                          \
    IN(int, bin_shares)                                                                            \
    IN(int, share_terms)                                                                           \
    IN(float, share_weights)                                                                       \
    IN(float, term_forces)                                                                         \
    IN(float, direction)                                                                           \
    IN(float, residual)                                                                            \
    IN(float, row_levers)                                                                          \
    IN(float, jacobi)                                                                              \
    OUT(float, product)                                                                            \
    OUT(float, bin_sums)                                                                           \
    OUT(float, partials)

#define product_KERNELS(X)                                                                         \
    X(apply_terms, PER_LANES, 512)                                                                 \
    X(multiply, PER_TEAM, 16)
