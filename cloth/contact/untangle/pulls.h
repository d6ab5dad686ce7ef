/* Makes the tangles' pulls act in a step: on free nodes as springs of bounded force, so that what
 * cannot come undone does no harm, and on pins as offsets. */
#pragma once

#include "cloth/contact/yield/driven.h"

/* Both take the step's length in seconds, which limits how far a pull goes. */
Status pulls_add_terms(const Response *response, const Move *move, double length, HostTerms *host);

/* After the pins are aimed. */
void pulls_move_pins(const Driven *driven, const Move *move, double length);
