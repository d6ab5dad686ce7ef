/* The two sides of a new crack coincide, so contact could not tell which is which. Each copy of a
 * parted node therefore steps back a little into its own side. */
#pragma once

#include "solid/fracture/star.h"

/* A unit vector along which the group's copy retreats from all of its walls that lie against
 * another group; zero if they hook round each other. */
Vec3 crack_face_retreat(const Star *star, Members group);

/* For a copy of a parted node: whether its open walls neither cross the surface at any copy, nor
 * come within `least` metres of it where they share no node. */
bool crack_faces_are_clear(const StarIndex *index, const SolidState *state, const Star *star,
                           double least);
