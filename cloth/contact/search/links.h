/* The broad phase: which patches are near enough to be looked at together. */
#pragma once

#include "cloth/contact/search/pair_search.h"

/* Puts new loose boxes around the moving patches, and marks them in the grid. */
Status links_mark(PairSearch *search);

/* Then, for one batch of rows: links the patches that may meet while they stay in their loose
 * boxes. A link that was there before keeps what it knew; a new one has no room. */
Status links_renew(PairSearch *search, int first, int end);
