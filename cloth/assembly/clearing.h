/* Brings a toile clear of itself and of the forms. Where it crosses, it shrinks: cloth that is taut
 * has no folds to pass through each other, and draws back from what it overlaps. The simulation
 * then lets it out again, with contact on. */
#pragma once

#include "cloth/assembly/toile.h"

/* Shrinks the toile a little round each crossing, and counts them. */
Status toile_take_in(Toile *toile, int *crossings);
