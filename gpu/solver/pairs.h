/* The pattern of the coarse matrices: a set of pairs of bodies, numbered as they come. A pair's
 * number is that of its 6x6 block, whose rows are the higher body's. */
#pragma once

#include "base/array.h"

typedef struct BodyPair {
    int high;
    int low;
} BodyPair;

typedef struct PairSet {
    ARRAY(BodyPair) pairs;
    IntArray latest;  /* for each body, the last pair in which it is the higher */
    IntArray earlier; /* for each pair, the one before with the same higher body, or -1 */
} PairSet;

/* Adds bodies, and pairs each with itself. */
Status pairs_add_bodies(PairSet *set, int count);

/* Adds a pair that is not there yet. */
Status pairs_add(PairSet *set, int high, int low);

/* Replaces it with one that has so many bodies, not even paired with themselves. */
Status pairs_start_without_any(PairSet *set, int body_count);

/* A pair's number, or -1. */
static inline int pairs_look_up(const PairSet *set, int high, int low)
{
    int pair = set->latest.items[high];
    while (pair >= 0 && set->pairs.items[pair].low != low) {
        pair = set->earlier.items[pair];
    }
    return pair;
}

/* Finds a pair, or else adds it. */
static inline Status pairs_find(PairSet *set, int high, int low, int *number)
{
    int pair = pairs_look_up(set, high, low);
    *number = pair >= 0 ? pair : set->pairs.count;
    return pair >= 0 ? STATUS_OK : pairs_add(set, high, low);
}

Status pairs_copy(PairSet *set, const PairSet *other);
/* Keeps the first `count` pairs, and every body. */
void pairs_truncate(PairSet *set, int count);
void pairs_clear(PairSet *set);
void pairs_free(PairSet *set);
