/* Copies a scene's cloths into a toile. */
#pragma once

#include "cloth/assembly/toile.h"
#include "model/world.h"

/* Packs the world and fills an empty toile, which is not yet strung. Garments are as the
 * input has them; the others are where the state has them, and stay there. */
Status toile_cut(Toile *toile, World *world, const State *state);
