/* Makes a move free of crossings when Newton's iterations have left a few. */
#pragma once

#include "contact/contact_set.h"
#include "contact/yield/kinematic.h"

/* Nudges blocked pairs apart, some rounds at most: their free nodes, and what squeezes those. Needs
 * a current sweep, and leaves one: `blocked` tells whether it worked. */
Status failsafe_nudge(ContactSet *set, Detector *detector, Kinematic *kinematic, const Move *move);

/* Shortens the move of every point in a blocked pair, pins and colliders too, until none is
 * blocked. This always works, since standing still is free. */
Status failsafe_stop(ContactSet *set, Detector *detector, const Move *move);
