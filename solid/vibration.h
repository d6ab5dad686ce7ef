/* What a solid's slowest vibration means for its steps and its bounce. */
#pragma once

#include "model/packed.h"

/* Sets the object's wave speed, range of steps and restitution. */
void solid_set_vibration(const SolidMaterial *material, double mass, PackedObject *object);
