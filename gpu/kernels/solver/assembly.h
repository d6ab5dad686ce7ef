/* Assembles the BIN-CSR matrix. gpu/solver/bin_matrix.h and terms.h describe the buffers. */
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

#define assembly_KERNELS(X)                                                                        \
    X(center_bins, PER_TEAM, 128)                                                                  \
    X(assemble_bins, PER_TEAM, 8)
