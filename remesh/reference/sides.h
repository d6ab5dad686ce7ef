/* A Vert on a kept line has one address, but what a host paints may differ on the line's two sides.
 * These find its address on a given side. Both need an address on a face. */
#pragma once

#include "remesh/reference/reference.h"

/* Whether the point lies on a kept line that has faces on both sides. */
bool reference_is_on_border(const Reference *reference, Address address);

/* The same point, on the input face from which it sets out towards `target`, which is placed as
 * reference_position's results are. */
Address reference_address_towards(const Reference *reference, Address address, Vec3 target);
