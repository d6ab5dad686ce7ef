/* Makes the tangles' pulls act in a step: on free nodes as springs of bounded force, so that what
 * cannot come undone does no harm, and on pins as offsets. */
#pragma once

#include "contact/response/solver.h"
#include "contact/untangle/tangles.h"
#include "contact/yield/kinematic.h"

/* Both take the step's length in seconds, which limits how far a pull goes. With `brakes`, a pull
 * also holds back what parts faster than that, so that nothing is flung. */
Status pulls_add_terms(const ContactArray *pulls, const ContactSolver *solver, const Move *move,
                       double length, bool brakes, HostTerms *host);

/* After the pins are aimed. */
void pulls_move_pins(const ContactArray *pulls, const Kinematic *kinematic, const Move *move,
                     double length);

/* How far a node of this object goes along with the crossings near it, in a step that is free to
 * place it. Sheets that cross deeply then part as wholes, where the pulls alone would fold them. */
Vec3 pulls_drift(const Tangles *tangles, const Surfaces *surfaces, int object, Vec3 position,
                 double length);
