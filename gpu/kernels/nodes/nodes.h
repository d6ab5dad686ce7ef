/* The nodes' own part of a step's energy, which is inertia and air, and the sums of the elements'
 * forces. `shifts` and `direction` have a quad a row, in metres; `rate` is 1 over the step. */
#pragma once

#include "gpu/kernels/nodes/layout.h"

/* For each row: adds its corners' forces to its quad of `forces`. `sources` lists them, interleaved
 * by bin from `source_starts`. */
#define nodes_gather_ARGUMENTS(IN, OUT, VALUE)                                                     \
    IN(int, source_starts)                                                                         \
    IN(int, sources)                                                                               \
    IN(float, corner_forces)                                                                       \
    OUT(float, forces)

/* For each row: the system's right-hand side, mass and place. It gathers one more kind's forces. */
#define nodes_linearise_ARGUMENTS(IN, OUT, VALUE)                                                  \
    IN(float, rows)                                                                                \
    IN(float, shifts)                                                                              \
    IN(float, outside_forces)                                                                      \
    IN(int, source_starts)                                                                         \
    IN(int, sources)                                                                               \
    IN(float, corner_forces)                                                                       \
    OUT(float, right)                                                                              \
    OUT(float, mass)                                                                               \
    OUT(float, places)

/* For each row: the change of energy over `step_size` times the direction. The rows' partial sums
 * follow those of `element_count` elements. */
#define nodes_change_ARGUMENTS(IN, OUT, VALUE)                                                     \
    IN(float, rows)                                                                                \
    IN(float, shifts)                                                                              \
    IN(float, direction)                                                                           \
    OUT(float, partials)                                                                           \
    VALUE(int, element_count)                                                                      \
    VALUE(float, step_size)

#define nodes_KERNELS(X)                                                                           \
    X(nodes_gather, PER_LANES, 256)                                                                \
    X(nodes_linearise, PER_LANES, 512)                                                             \
    X(nodes_change, PER_LANES, 2048)
