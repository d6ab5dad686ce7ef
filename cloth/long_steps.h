/* How long a step can be when little is happening, as in a drape that settles. */
#pragma once

#include "model/kind.h"

/* As a Kind's. It is never under the usual length, and may be infinite. */
double cloth_longest_step(const Model *model, const Packed *packed, const PackedObject *object,
                          const StepMotion *motion);
