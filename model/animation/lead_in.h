/* The end of a preroll, in which colliders and pins go from their rest pose into frame 0's. */
#pragma once

#include "base/array.h"

/* The frame that a time lies in. Points move in straight lines within it, so that pins and
 * colliders keep together. */
typedef struct LeadInFrame {
    double time;      /* s: when it starts; negative in a preroll */
    double length;    /* s */
    double shares[2]; /* as it starts and ends */
} LeadInFrame;

/* The poses that follow an object's rest pose, at even steps of the share; the last is frame 0's.
 * A zeroed LeadIn has none. */
typedef struct LeadIn {
    int poses;
    Vec3Array shifts; /* from the rest pose: of each position, pose after pose */
} LeadIn;

/* For one that has poses. */
Vec3 lead_in_shift(const LeadIn *lead_in, int position, double share);
