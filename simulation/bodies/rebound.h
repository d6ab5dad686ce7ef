/* The bounce of bodies that vibrate too fast for the step to follow.
 *
 * Such a body would bounce by whatever the integrator overshoots. So its impacts obey Newton's law
 * of restitution instead (Moreau 1988), with the coefficient that its material's damping gives. */
#pragma once

#include "contact/move.h"
#include "contact/response/constraints.h"
#include "simulation/bodies/bodies.h"

/* After a step of `length` seconds is finished, with the bodies measured where they then are. */
Status rebound_bodies(const Bodies *bodies, Packed *packed, const Constraints *constraints,
                      const Move *move, double length);
