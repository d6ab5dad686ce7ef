/* Moves a garment's panels clear of the body and of each other, where they start a little inside.
 */
#pragma once

#include "model/world.h"

/* For the first frame. Shifts each piece of a cloth that has threads and no pins, if it crosses
 * something, along its normal and away from the cloth's middle. One that cannot be cleared stays.
 * Pieces of a higher layer go outside those of a lower. */
Status panels_move_clear(World *world, State *state);
