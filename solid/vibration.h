/* How short a step must be for a solid to bounce. An implicit step that is long for the solid's own
 * vibration takes all of an impact's energy. */
#pragma once

#include "model/kind.h"

/* As a Kind's. It is the usual one unless the solid rings, at a pace that the shortest can follow.
 */
double solid_longest_step(const Model *model, const Packed *packed, const PackedObject *object,
                          const StepMotion *motion);
