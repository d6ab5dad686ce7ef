/* Judges the Faces that leave a Node in a separation against those that stay. */
#pragma once

#include "contact/guard/fan.h"

/* Whether the two sides end up apart, by enough for contact to keep them so. */
bool parting_clears(const Mesh *mesh, const Operation *separation, const Fan *leaving,
                    double thickness);
