/* Refuses a frame in which a pin leaps away from its cloth or solid. Such a leap is a slip of the
 * hand, and following it would take hours. */
#pragma once

#include "model/packed.h"

/* `packed` is of the start of `frame`. */
Status pins_refuse_jumps(const Model *model, const Packed *packed, int frame, Error *error);
