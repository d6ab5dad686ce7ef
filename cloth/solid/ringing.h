/* How short a step must be for a solid to bounce. An implicit step that is long for the solid's own
 * vibration takes all of an impact's energy. */
#pragma once

#include "cloth/integrator.h"

/* s: the longest step for the solids that ring in a step to `ends`; infinite if none does, or none
 * that a step of `shortest` seconds could follow. */
double ringing_step_length(const Model *model, const Packed *packed, const Scheme *scheme,
                           const Vec3 *ends, double shortest);
