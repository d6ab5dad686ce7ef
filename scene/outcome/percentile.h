/* A percentile by weight, so that a figure does not depend on where the mesh is fine. */
#pragma once

#include "base/array.h"

typedef struct Weighted {
    double value;
    double weight;
} Weighted;

typedef ARRAY(Weighted) WeightedArray;

/* The least value that `share` of the weight does not exceed. Sorts the items; there must be one.
 */
double weighted_percentile(WeightedArray *items, double share);
