/* Threads that draw seams shut. Each shortens from its length in the input to nothing, and pulls
 * with a force that is bounded for each metre of seam. */
#pragma once

#include "cloth/guides.h"
#include "cloth/host_terms.h"

/* s: a thread that is still long this much after `sewing.time` is stuck, not on its way. */
static const double SEWING_GRACE = 0.5;
/* Contact stops a seam about a thickness short, so a thread under this many has done its work. */
static const double CLOSED_THICKNESSES = 3;

/* Panels that are being sewn round a body would fall off it, catch on it, twist, or be flung past
 * each other. So they move as if in a bath of starch, which drains as the seams close. */
typedef struct Bath {
    double weight;   /* the share that it has, from 0 to 1 */
    double friction; /* the same */
    double drag;     /* 1/s */
    double bend;     /* N m: the least rigidity that it has */
    double pull;     /* the share of their strength that its threads use */
} Bath;

Bath sewing_bath(const Model *model, int object, double time);

/* The share of the default tolerance that a step to `time` aims at. */
double sewing_tolerance_share(const Model *model, const Packed *packed, double time);

/* Adds the threads' pull and their guides' push, for nodes at `positions` at `time`. */
Status sewing_add_terms(const Model *model, const Packed *packed, const Guides *guides,
                        const Vec3 *positions, double time, HostTerms *host);
