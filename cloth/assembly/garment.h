/* Tells garments from other sewn cloth, whose threads draw it shut in time. */
#pragma once

#include "contact/geometry/surfaces.h"
#include "model/objects/cloth.h"

/* Whether the cloth has a seam that is wide open, and starts round a collider or a solid. */
bool cloth_is_garment(const Cloth *cloth, const Surfaces *surfaces);
