/* The vector work of preconditioned conjugate gradients. Once `progress` says done, every kernel
 * does nothing, so it does not matter how many more the host launches before it looks. */
#pragma once

#include "gpu/kernels/solver/layout.h"

#define begin_solve_ARGUMENTS(IN, OUT, VALUE)                                                      \
    IN(float, right)                                                                               \
    IN(float, row_levers)                                                                          \
    IN(float, jacobi)                                                                              \
    OUT(float, progress)                                                                           \
    OUT(float, solution)                                                                           \
    OUT(float, direction)                                                                          \
    OUT(float, residual)                                                                           \
    OUT(float, product)                                                                            \
    OUT(float, bin_sums)                                                                           \
    OUT(float, partials)

/* Only where the bins are too many for judge_error, which else does it. */
#define choose_step_ARGUMENTS(IN, OUT, VALUE)                                                      \
    VALUE(int, bin_count)                                                                          \
    IN(float, bin_sums)                                                                            \
    IN(float, partials)                                                                            \
    OUT(float, progress)

#define judge_error_ARGUMENTS(IN, OUT, VALUE)                                                      \
    VALUE(float, relative)                                                                         \
    VALUE(float, absolute)                                                                         \
    VALUE(int, most_iterations)                                                                    \
    VALUE(int, first_level)                                                                        \
    VALUE(int, level_count)                                                                        \
    IN(int, level_starts)                                                                          \
    IN(int, child_starts)                                                                          \
    IN(int, children)                                                                              \
    IN(int, parents)                                                                               \
    IN(float, offsets)                                                                             \
    IN(float, inverses)                                                                            \
    VALUE(int, column_count)                                                                       \
    IN(int, column_starts)                                                                         \
    IN(int, slot_bodies)                                                                           \
    IN(float, factor)                                                                              \
    IN(float, bin_sums)                                                                            \
    OUT(float, group_wrenches)                                                                     \
    OUT(float, partials)                                                                           \
    OUT(float, motions)                                                                            \
    OUT(float, progress)

#define take_step_ARGUMENTS(IN, OUT, VALUE)                                                        \
    IN(float, progress)                                                                            \
    IN(float, product)                                                                             \
    IN(float, row_levers)                                                                          \
    IN(float, jacobi)                                                                              \
    IN(float, motions)                                                                             \
    VALUE(int, has_parents)                                                                        \
    IN(int, parents)                                                                               \
    IN(float, offsets)                                                                             \
    OUT(float, solution)                                                                           \
    OUT(float, residual)                                                                           \
    OUT(float, direction)

/* For buffer_sum. */
#define sum_floats_ARGUMENTS(IN, OUT, VALUE)                                                       \
    VALUE(int, count)                                                                              \
    IN(float, values)                                                                              \
    OUT(float, total)

#define iteration_KERNELS(X)                                                                       \
    X(begin_solve, PER_TEAM, 32)                                                                   \
    X(choose_step, PER_LARGE_TEAM, 1)                                                              \
    X(judge_error, PER_LARGE_TEAM, 1)                                                              \
    X(take_step, PER_LANES, 512)                                                                   \
    X(sum_floats, PER_LARGE_TEAM, 1)
