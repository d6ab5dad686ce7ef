/* Seeded random numbers, the same on every platform (SplitMix64; Steele, Lea and Flood 2014). */
#pragma once

#include <stdint.h>

#include "base/math/vec.h"

typedef struct Random {
    uint64_t state; /* start it at the seed */
} Random;

uint64_t random_bits(Random *random);
/* From 0 to count - 1. */
int random_index(Random *random, int count);
double random_between(Random *random, double low, double high);
/* Each coordinate between -reach and reach. */
Vec3 random_vec3(Random *random, double reach);
