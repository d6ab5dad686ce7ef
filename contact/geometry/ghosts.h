/* A point that lies on a surface is within the gap of the faces and edges beside its own too. Those
 * pairs are ghosts: they push aslant, so that sliding drags at every edge, and they count one touch
 * several times. So each touch is left to one pair (after Chen et al. 2025, whose offset geometry
 * gives each element a region of its own). */
#pragma once

#include "contact/contact.h"
#include "contact/geometry/surfaces.h"

/* Of a pair that is pressed, on a mesh whose edges are a few gaps long. */
#define USUAL_GHOSTS 2

/* Whether two edges are nearest at an end of one, whose point meets the other's face there. */
static inline bool edges_are_ghost(const Contact *contact)
{
    const double *weights = contact->weights;
    return (weights[0] * weights[1] == 0) | (weights[2] * weights[3] == 0);
}

/* Whether a point is nearest to a face of `object` at its rim, where another face is nearer; or
 * where one is as near, and comes first. `points` are the whole scene's. */
bool face_is_ghost(const Contact *contact, const ContactObject *object, const Vec3 *points);
