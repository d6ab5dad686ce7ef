/* The inside of a Sweeper, for the rest of contact's geometry. */
#pragma once

#include "cloth/contact/untangle/tangles.h"

struct Sweeper {
    Surfaces surfaces;
    PairSearch search;
    Tangles tangles;
    /* By point: 0, ALL_OBJECTS, or one more than the object that it lets go. Empty while none does.
     */
    IntArray released;
    bool is_set;       /* the patches and the search are those of the surfaces */
    uint64_t checksum; /* of those */
    Vec3Array points;  /* scratch */
};
