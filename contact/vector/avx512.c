#include "contact/vector/apart_lanes.h"
#include "contact/vector/cull_lanes.h"
#include "contact/vector/follow_lanes.h"
#include "contact/vector/kernels.h"
#include "contact/vector/law_lanes.h"
#include "contact/vector/measure_lanes.h"

const PairKernels avx512_pair_kernels = {follow, apart, cull, measure, set_tile, update_tile};
