/* The host's terms as they act on bodies that move rigidly about their pivots. */
#pragma once

#include "gpu/solver/pairs.h"
#include "gpu/tables/host_terms.h"
#include "simulation/bodies/bodies.h"

typedef struct PairSum {
    BodyPair bodies;
    RigidBlock block; /* the wrench on the higher for each twist of the lower */
    Twist wrench;     /* of the terms' forces, if the two are one body */
} PairSum;

typedef ARRAY(PairSum) PairSumArray;

/* A zeroed TermSums is empty. A pair may have any number of sums, which add up. */
typedef struct TermSums {
    ARRAY(PairSumArray) chunks; /* it never shrinks */
    int chunk_count;
} TermSums;

/* `moves` has a flag for each body, and the others count as fixed. */
Status term_sums_find(TermSums *sums, const HostTerms *host, const Bodies *bodies,
                      const uint8_t *moves, const Vec3 *positions);
void term_sums_free(TermSums *sums);
