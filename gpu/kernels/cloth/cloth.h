/* The energy that a step of cloth minimises, with its forces and Hessian. layout.h describes
 * the tables, and nodes/nodes.h the arguments that all kinds share. */
#pragma once

#include "gpu/kernels/cloth/layout.h"

/* For each face: its shape as the step starts. Each position is the sum of two floats, so that
 * differences are exact to a float however far the scene is from the origin. If it `is_first`, its
 * free angles and its limit's multiplier start from zero. */
#define cloth_start_ARGUMENTS(IN, OUT, VALUE)                                                      \
    IN(int, stencils)                                                                              \
    IN(float, membranes)                                                                           \
    IN(float, bendings)                                                                            \
    IN(float, coarse_positions)                                                                    \
    IN(float, fine_positions)                                                                      \
    OUT(float, starts)                                                                             \
    OUT(float, free_angles)                                                                        \
    VALUE(int, is_first)

/* For each face: the multiplier of its strain limit, after a Newton iteration. */
#define cloth_follow_ARGUMENTS(IN, OUT, VALUE)                                                     \
    IN(int, stencils)                                                                              \
    IN(float, membranes)                                                                           \
    IN(float, shifts)                                                                              \
    OUT(float, starts)

/* For each face: how far its sides have turned in the step, and their moments, with damping
 * included. */
#define cloth_angles_ARGUMENTS(IN, OUT, VALUE)                                                     \
    IN(int, stencils)                                                                              \
    IN(float, membranes)                                                                           \
    IN(float, bendings)                                                                            \
    IN(float, starts)                                                                              \
    IN(float, shifts)                                                                              \
    IN(float, free_angles)                                                                         \
    OUT(float, turns)                                                                              \
    OUT(float, moments)                                                                            \
    VALUE(float, rate)

/* For each face: one Chebyshev sweep of its free angles towards equal moments across each edge. */
#define cloth_relax_ARGUMENTS(IN, OUT, VALUE)                                                      \
    IN(int, stencils)                                                                              \
    IN(float, bendings)                                                                            \
    IN(float, moments)                                                                             \
    OUT(float, free_angles)                                                                        \
    OUT(float, nudges)                                                                             \
    OUT(float, new_moments)                                                                        \
    VALUE(float, carry)                                                                            \
    VALUE(float, gain)

/* For each face: a force quad on each corner, and for each side a block between its ends and a dyad
 * between its far corners. Where the two faces of an edge may differ in damping, `edge_dampings` is
 * a table of sides that has the greater. */
#define cloth_faces_ARGUMENTS(IN, OUT, VALUE)                                                      \
    IN(int, stencils)                                                                              \
    IN(float, membranes)                                                                           \
    IN(float, bendings)                                                                            \
    IN(float, starts)                                                                              \
    IN(float, shifts)                                                                              \
    IN(float, moments)                                                                             \
    IN(float, turns)                                                                               \
    IN(float, edge_dampings)                                                                       \
    VALUE(int, has_edge_dampings)                                                                  \
    OUT(float, face_forces)                                                                        \
    OUT(float, blocks)                                                                             \
    OUT(float, dyads)                                                                              \
    VALUE(float, rate)

/* For each face: the change of energy over `step_size` times the direction. */
#define cloth_face_change_ARGUMENTS(IN, OUT, VALUE)                                                \
    IN(int, stencils)                                                                              \
    IN(float, membranes)                                                                           \
    IN(float, bendings)                                                                            \
    IN(float, starts)                                                                              \
    IN(float, shifts)                                                                              \
    IN(float, direction)                                                                           \
    IN(float, turns)                                                                               \
    IN(float, moments)                                                                             \
    OUT(float, partials)                                                                           \
    VALUE(float, rate)                                                                             \
    VALUE(float, step_size)

#define cloth_KERNELS(X)                                                                           \
    X(cloth_start, PER_LANES, 256)                                                                 \
    X(cloth_follow, PER_LANES, 256)                                                                \
    X(cloth_angles, PER_LANES, 256)                                                                \
    X(cloth_relax, PER_LANES, 1024)                                                                \
    X(cloth_faces, PER_LANES, 128)                                                                 \
    X(cloth_face_change, PER_LANES, 256)
