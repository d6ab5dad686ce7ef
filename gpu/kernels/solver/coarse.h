/* Builds and applies the preconditioner's coarse levels. gpu/solver/levels.h describes them. */
#pragma once

#include "gpu/kernels/solver/layout.h"

#define couple_terms_ARGUMENTS(IN, OUT, VALUE)                                                     \
    IN(int, block_bodies)                                                                          \
    IN(float, levers)                                                                              \
    VALUE(int, pattern_blocks)                                                                     \
    VALUE(int, has_terms)                                                                          \
    IN(int, term_starts)                                                                           \
    IN(int, terms)                                                                                 \
    IN(int, term_rows)                                                                             \
    IN(float, term_values)                                                                         \
    OUT(float, body_blocks)

#define center_groups_ARGUMENTS(IN, OUT, VALUE)                                                    \
    VALUE(int, first_body)                                                                         \
    IN(int, child_starts)                                                                          \
    IN(int, children)                                                                              \
    IN(float, body_blocks)                                                                         \
    VALUE(int, last_child)                                                                         \
    VALUE(int, are_rigid)                                                                          \
    VALUE(int, child_to_block)                                                                     \
    OUT(float, centers)                                                                            \
    OUT(float, offsets)                                                                            \
    OUT(float, inverses)

#define couple_groups_ARGUMENTS(IN, OUT, VALUE)                                                    \
    VALUE(int, last_source)                                                                        \
    VALUE(int, first_block)                                                                        \
    IN(int, block_bodies)                                                                          \
    IN(int, source_starts)                                                                         \
    IN(int, sources)                                                                               \
    IN(float, offsets)                                                                             \
    OUT(float, body_blocks)

#define factor_top_ARGUMENTS(IN, OUT, VALUE)                                                       \
    VALUE(int, column_count)                                                                       \
    IN(int, column_starts)                                                                         \
    IN(int, slot_bodies)                                                                           \
    IN(int, slot_sources)                                                                          \
    IN(int, update_starts)                                                                         \
    IN(int, updates)                                                                               \
    IN(float, body_blocks)                                                                         \
    OUT(int, body_slots)                                                                           \
    OUT(float, factor)                                                                             \
    OUT(float, inverses)

#define restrict_groups_ARGUMENTS(IN, OUT, VALUE)                                                  \
    VALUE(int, last_child)                                                                         \
    IN(float, progress)                                                                            \
    VALUE(int, first_body)                                                                         \
    VALUE(int, bin_count)                                                                          \
    IN(int, child_starts)                                                                          \
    IN(int, children)                                                                              \
    IN(float, offsets)                                                                             \
    IN(float, inverses)                                                                            \
    IN(float, bin_sums)                                                                            \
    OUT(float, group_wrenches)                                                                     \
    OUT(float, motions)                                                                            \
    OUT(float, partials)

#define prolong_groups_ARGUMENTS(IN, OUT, VALUE)                                                   \
    IN(float, progress)                                                                            \
    VALUE(int, first_body)                                                                         \
    IN(int, parents)                                                                               \
    IN(float, offsets)                                                                             \
    OUT(float, motions)

#define coarse_KERNELS(X)                                                                          \
    X(couple_terms, PER_ELEMENT, 32)                                                               \
    X(center_groups, PER_ELEMENT, 16)                                                              \
    X(couple_groups, PER_ELEMENT, 16)                                                              \
    X(factor_top, PER_ELEMENT, 1)                                                                  \
    X(restrict_groups, PER_ELEMENT, 48)                                                            \
    X(prolong_groups, PER_ELEMENT, 1024)
