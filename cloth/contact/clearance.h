/* Makes a move free of crossings when Newton's iterations have left a few. */
#pragma once

#include "cloth/contact/yield/driven.h"

/* Nudges blocked pairs apart, some rounds at most: their free nodes, and what squeezes those. Needs
 * a current sweep, and leaves one: `blocked` tells whether it worked. */
Status clearance_nudge(Driven *driven, const Move *move);

/* Shortens the move of every point in a blocked pair, pins and colliders too, until none is
 * blocked. This always works, since standing still is free. */
Status clearance_stop(Response *response, const Move *move);
