/* For telling whether arrays have changed. */
#pragma once

#include <xxhash.h>

/* Of an ARRAY's items, which must have no padding. Pass one checksum as the next one's seed. */
#define array_checksum(array, seed)                                                                \
    XXH3_64bits_withSeed((array)->items, (size_t)(array)->count * sizeof *(array)->items, seed)
