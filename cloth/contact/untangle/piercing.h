/* A piercing as a touch, so that forces can act on it. */
#pragma once

#include "cloth/contact/search/crossings.h"

/* The edge is the first side. The normal and the distance are left zero. */
Touch piercing_touch(const Piercing *piercing, const Surfaces *surfaces, const Vec3 *points);
