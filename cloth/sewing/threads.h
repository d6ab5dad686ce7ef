/* Threads that draw seams shut. Each shortens from its length in the input to nothing, and pulls
 * with a force that is bounded for each metre of seam. */
#pragma once

#include "gpu/tables/host_terms.h"
#include "model/packed.h"

/* s: a thread that is still long this much after `sewing.time` is stuck, not on its way. */
static const double SEWING_GRACE = 0.5;
/* Contact stops a seam about a thickness short, so a thread under this many has done its work. */
static const double CLOSED_THICKNESSES = 3;

/* Adds the threads' pull, for nodes at `positions` at `time`. */
Status sewing_add_terms(const Model *model, const Packed *packed, const Vec3 *positions,
                        double time, HostTerms *host);
