/* Threads that draw seams shut. Each shortens from its length in the input to nothing, and pulls
 * with a force that is bounded for each metre of seam. */
#pragma once

#include "cloth/sewing/guides.h"
#include "gpu/tables/host_terms.h"

/* Adds the threads' pull and their guides' push, for nodes at `positions` at `time`. */
Status sewing_add_terms(const Model *model, const Packed *packed, const Guides *guides,
                        const Vec3 *positions, double time, HostTerms *host);
