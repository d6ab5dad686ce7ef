/* Lets cloth go where giving way is not enough: a limb goes right through another, or a collider
 * drags cloth that is held. The collider's points there pass through for one step, and the
 * untangler then puts the cloth back outside. Cloth is never let through cloth. */
#pragma once

#include "cloth/contact/yield/driven.h"

/* m: the largest offset that a pin or collider may have. */
double release_depth(const Model *model);

/* After a step is solved: releases what dents too deep or stretches cloth too far, and with
 * `is_stuck`, whatever presses hard or is still blocked. Tells whether any point is new; then the
 * step must be solved again, and `place` is where. */
Status release_find(Driven *driven, const Move *move, bool is_stuck, bool *found, Vec3 *place);

/* After the driven points are aimed: sends those that are released straight to their targets. */
void release_aim(const Driven *driven, const Move *move);
