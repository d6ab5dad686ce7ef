/* The vector code of the pair search, for each instruction set. */
#pragma once

#include "contact/search/vector/cull.h"
#include "contact/search/vector/measure.h"
#include "gpu/cpu/cpu_device.h"

typedef struct PairKernels {
    FollowFunction *follow;
    CullFunction *cull;
    MeasureFunction *measure;
} PairKernels;

extern const PairKernels baseline_pair_kernels, avx2_pair_kernels, avx512_pair_kernels;

/* `instructions` must be no wider than the processor's widest. */
static inline const PairKernels *pair_kernels(Instructions instructions)
{
    const PairKernels *const kernels[] = {&baseline_pair_kernels, &avx2_pair_kernels,
                                          &avx512_pair_kernels};
    return kernels[instructions];
}
