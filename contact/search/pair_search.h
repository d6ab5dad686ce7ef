/* The pair search, in three passes. Mark: each patch's box goes into the broad phase. Test: patches
 * that it brings together are filtered down to candidates, and those to contacts. Apply: the
 * contacts are written out in order.
 *
 * Each level is kept between searches, and redone only where motion has used up its margin. */
#pragma once

#include "contact/search/search_state.h"

/* Fills a zeroed PairSearch. The arguments are as for detector_init, and must outlive it. */
Status pair_search_init(PairSearch *search, const Surfaces *surfaces, Device *device, Pool *pool);
void pair_search_free(PairSearch *search);

/* After the cloths have changed. */
Status pair_search_reset(PairSearch *search);

/* As detector_sweep and detector_glance, with no pair exempt. */
Status pair_search_run(PairSearch *search, const Vec3 *from, const Vec3 *to, double reach,
                       ContactArray *contacts);
Status pair_search_glance(PairSearch *search, const Vec3 *from, const Vec3 *to,
                          ContactArray *contacts);
