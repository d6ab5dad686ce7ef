/* The solids' part of a step's energy: corotational tetrahedra. layout.h describes the
 * tables, and nodes/nodes.h the arguments that all kinds share. */
#pragma once

#include "gpu/kernels/solid/layout.h"

/* For each tetrahedron: its shape as the step starts. */
#define solid_start_ARGUMENTS(IN, OUT, VALUE)                                                      \
    IN(int, corners)                                                                               \
    IN(float, tetrahedra)                                                                          \
    IN(float, coarse_positions)                                                                    \
    IN(float, fine_positions)                                                                      \
    OUT(float, outsets)

/* For each tetrahedron: a force quad on each corner, and its couplings' blocks, which begin at
 * `first_coupling`. */
#define solid_elements_ARGUMENTS(IN, OUT, VALUE)                                                   \
    IN(int, corners)                                                                               \
    IN(float, tetrahedra)                                                                          \
    IN(float, traits)                                                                              \
    IN(float, outsets)                                                                             \
    IN(float, shifts)                                                                              \
    OUT(float, corner_forces)                                                                      \
    OUT(float, blocks)                                                                             \
    VALUE(int, first_coupling)                                                                     \
    VALUE(float, rate)

/* For each tetrahedron: the change of energy over `step_size` times the direction. */
#define solid_change_ARGUMENTS(IN, OUT, VALUE)                                                     \
    IN(int, corners)                                                                               \
    IN(float, tetrahedra)                                                                          \
    IN(float, traits)                                                                              \
    IN(float, outsets)                                                                             \
    IN(float, shifts)                                                                              \
    IN(float, direction)                                                                           \
    OUT(float, partials)                                                                           \
    VALUE(float, rate)                                                                             \
    VALUE(float, step_size)

#define solid_KERNELS(X)                                                                           \
    X(solid_start, PER_LANES, 256)                                                                 \
    X(solid_elements, PER_LANES, 128)                                                              \
    X(solid_change, PER_LANES, 128)
