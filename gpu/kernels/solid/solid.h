/* The solids' part of a step's energy: corotational tetrahedra. layout.h describes the
 * tables, and cloth.h the arguments that the two share. */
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

/* For each row: adds its corners' forces to its quad of `forces`. */
#define solid_rows_ARGUMENTS(IN, OUT, VALUE)                                                       \
    IN(int, source_starts)                                                                         \
    IN(int, sources)                                                                               \
    IN(float, corner_forces)                                                                       \
    OUT(float, forces)

/* For each tetrahedron: the change of energy over `reach` times the direction. */
#define solid_change_ARGUMENTS(IN, OUT, VALUE)                                                     \
    IN(int, corners)                                                                               \
    IN(float, tetrahedra)                                                                          \
    IN(float, traits)                                                                              \
    IN(float, outsets)                                                                             \
    IN(float, shifts)                                                                              \
    IN(float, direction)                                                                           \
    OUT(float, partials)                                                                           \
    VALUE(float, rate)                                                                             \
    VALUE(float, reach)

#define solid_KERNELS(X)                                                                           \
    X(solid_start, PER_LANES, 256)                                                                 \
    X(solid_elements, PER_LANES, 128)                                                              \
    X(solid_rows, PER_LANES, 256)                                                                  \
    X(solid_change, PER_LANES, 128)
