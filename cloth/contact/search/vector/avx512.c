#include "cloth/contact/search/vector/cull_lanes.h"
#include "cloth/contact/search/vector/follow_lanes.h"
#include "cloth/contact/search/vector/kernels.h"
#include "cloth/contact/search/vector/measure_lanes.h"

const PairKernels avx512_pair_kernels = {follow, cull, measure};
