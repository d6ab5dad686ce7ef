/* Assembles the BIN-CSR matrix and multiplies by it. gpu/solver/bin_matrix.h and terms.h describe
 * the buffers. */
#pragma once

#include "gpu/kernels/solver/layout.h"

#define center_bins_ARGUMENTS(IN, OUT, VALUE)                                                      \
    IN(float, places)                                                                              \
    OUT(float, centers)                                                                            \
    OUT(float, levers)                                                                             \
    OUT(float, row_levers)

#define assemble_bins_ARGUMENTS(IN, OUT, VALUE)                                                    \
    IN(int, bins)                                                                                  \
    IN(int, columns)                                                                               \
    IN(int, slot_sources)                                                                          \
    IN(int, sources)                                                                               \
    IN(int, source_kinds)                                                                          \
    VALUE(int, last_source)                                                                        \
    IN(float, blocks)                                                                              \
    IN(float, dyads)                                                                               \
    IN(float, mass)                                                                                \
    IN(float, levers)                                                                              \
    IN(int, bin_blocks)                                                                            \
    IN(float, row_terms)                                                                           \
    VALUE(int, has_terms)                                                                          \
    VALUE(int, rigid_bins)                                                                         \
    IN(int, bin_pairs)                                                                             \
    IN(int, entry_starts)                                                                          \
    IN(int, entries)                                                                               \
    OUT(float, values)                                                                             \
    OUT(float, inertia)                                                                            \
    OUT(float, jacobi)                                                                             \
    OUT(float, body_blocks)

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

#define matrix_KERNELS(X)                                                                          \
    X(center_bins, PER_TEAM, 128)                                                                  \
    X(assemble_bins, PER_TEAM, 8)                                                                  \
    X(apply_terms, PER_LANES, 512)                                                                 \
    X(multiply, PER_TEAM, 16)
