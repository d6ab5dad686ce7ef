/* The distance at which two parts of one cloth start to push. */
#pragma once

#include "contact/geometry/surfaces.h"
#include "spatial/closest.h"

/* Within one cloth a gap is this share of the rest distance, where that is under the thickness. */
#define REST_GAP_SHARE 0.5
/* The narrowest gap, as a share of the thickness, but for neighbours that are closer at rest. */
#define THINNEST_GAP_SHARE 0.1

/* The widest gap that a pair's rest distance allows; or infinity, if that is over `enough`. The
 * points are the whole scene's. */
double widest_gap(const ContactObject *cloth, PairKind kind, const int points[4], double enough);
