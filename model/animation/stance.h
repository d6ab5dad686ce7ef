/* Where a body stands and which way it faces, apart from its pose. */
#pragma once

#include "model/animation/motion.h"

typedef struct Stance {
    /* Under its centre of area, level with its lowest point: so a crouch does not lower it. */
    Vec3 foot;
    double heading; /* radians about the vertical, from the way that the rest pose faces */
} Stance;

/* Keeps a character on one spot while it takes up a pose. A zeroed Spot keeps none. */
typedef struct Spot {
    Vec3 up;            /* of unit length */
    DoubleArray shares; /* of the area, by position; they sum to 1 */
    Stance stance;
} Spot;

/* Of the body that has `rest` as its rest pose, when it is at `points`. */
Stance stance_of(const Spot *spot, const Vec3 *rest, const Vec3 *points);

/* The turn about the vertical and the shift that give `points` the spot's stance. */
Pose spot_placing(const Spot *spot, const Vec3 *rest, const Vec3 *points);
