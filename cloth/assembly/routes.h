/* Leads threads round the body. A straight one often runs through it, and its panels would meet on
 * whichever side they slid to, which may put a shoulder seam in the armpit. The right side is the
 * one that the two edges face: so that is where the thread goes. */
#pragma once

#include "cloth/assembly/toile.h"

/* Adds holds that do so, for the toile's panels as they lie. */
Status route_stitches(Toile *toile);
