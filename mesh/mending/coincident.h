#pragma once

#include "base/array.h"

/* In the disjoint `sets`, joins each position that is flagged in `used` to an earlier one within
 * `distance`, which is above 0. No chain forms: each is that near to the first of its set. */
Status join_coincident(const Vec3Array *positions, const ByteArray *used, double distance,
                       IntArray *sets, int *joined);
