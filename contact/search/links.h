/* The broad phase: which patches are near enough to be looked at together. */
#pragma once

#include "contact/search/search_state.h"

/* Marks the colliders that never move, once. */
Status links_mark_still(PairSearch *search);

/* Puts new loose boxes around the patches that have left theirs, or around all that are followed if
 * those are many. Then marks them, and asks both grids. */
Status links_mark_moving(PairSearch *search, int left_count);

/* Then, for one batch of rows: links the patches that may meet while they stay in their loose
 * boxes. A link that was there before keeps what it knew; a new one has no room. */
Status links_renew(PairSearch *search, int first, int end);
