/* How a garment is handled while it is sewn. Panels round a body would fall off it, catch on it,
 * twist, or be flung past each other. So they start weightless, frictionless, stiff and damped, and
 * come back to their own selves as the seams close. */
#pragma once

#include "model/packed.h"

/* s: a thread that is still long this much after `sewing.time` is stuck, not on its way. */
static const double SEWING_GRACE = 0.5;
/* Contact stops a seam about a thickness short, so a thread under this many has done its work. */
static const double CLOSED_THICKNESSES = 3;

/* The share of `sewing.time` by which threads have shortened to nothing. */
static const double DRAWN_AT = 0.6;

typedef struct Assembly {
    AssemblyFactors factors;
    double bend; /* N m: the least rigidity that it has */
    double pull; /* the share of their strength that its threads use */
} Assembly;

Assembly assembly_of(const Model *model, int cloth, double time);

/* As a Kind's. */
AssemblyFactors cloth_assembly(const Model *model, const Packed *packed, const PackedObject *object,
                               double time);
