/* Finds the cloth that is squeezed: pressed from one side by a collider or a pin and, through any
 * number of layers, from the other side by another. Cloth that is only hit or pulled is not. */
#pragma once

#include "contact/yield/squeezed.h"

void squeezes_free(Squeezes *squeezes);

/* From the contacts' distances. `movers` tells for each point whether it is a pin's or a moving
 * collider's: cloth between still colliders is wedged, and is left out. `targets` has every point
 * where the scene wants it. */
Status squeezes_find(Squeezes *squeezes, const Surfaces *surfaces, const ContactArray *contacts,
                     const Move *move, const uint8_t *movers, const Vec3 *targets);
