#pragma once

#include "base/array.h"

/* In the disjoint `sets`, which start apart, joins each position that is flagged in `used` to the
 * earliest set whose first is within `distance`. So no chain forms. */
Status join_coincident(const Vec3Array *positions, const ByteArray *used, double distance,
                       IntArray *sets, int *joined);
