/* Keeps a cloth's other panels out of its seams. Threads do not collide, so an edge that reaches
 * through an open seam would be caught in it as it closes. */
#pragma once

#include "contact/geometry/surface_query.h"
#include "model/packed.h"

/* Replaces `pulls`, which are as a Tangles', with one for each thread that passes just within the
 * outline of a third panel. */
Status thread_pulls_find(const Surfaces *surfaces, const Packed *packed, const Vec3 *points,
                         ContactArray *pulls);
