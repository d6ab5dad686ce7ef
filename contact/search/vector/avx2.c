#include "contact/search/vector/cull_lanes.h"
#include "contact/search/vector/follow_lanes.h"
#include "contact/search/vector/kernels.h"
#include "contact/search/vector/measure_lanes.h"

const PairKernels avx2_pair_kernels = {follow, cull, measure};
