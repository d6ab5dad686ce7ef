/* An intersection as a contact, so that forces can act on it. */
#pragma once

#include "contact/search/crossings.h"

/* The edge is the first side. The normal and the distance are left zero. */
/* Its normal is left zero. */
Contact intersection_contact(const Intersection *intersection, const Surfaces *surfaces,
                             const Vec3 *points);
