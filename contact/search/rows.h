/* The test pass: brings each link's candidates up to date, and finds those that touch. */
#pragma once

#include "contact/search/search_state.h"

/* Gives the batch the contacts of rows `first` to `end` - 1, in the order of their keys. */
Status rows_test(PairSearch *search, const SweptPoints *move, int first, int end, Batch *batch);
