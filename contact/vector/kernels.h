/* The vector code of the pair search and the force law, for each instruction set. */
#pragma once

#include "contact/vector/cull.h"
#include "contact/vector/measure.h"
#include "gpu/cpu/cpu_device.h"

/* Each does one tile of gpu/kernels/contact/layout.h, as barrier.h there says. `moves` has three
 * fields. */
typedef void SetFunction(const float *pairs, bool is_carried, float least_give, float *constraints);
typedef void UpdateFunction(const float *moves, float step_size, float *constraints);

typedef struct PairKernels {
    FollowFunction *follow;
    ApartFunction *apart;
    CullFunction *cull;
    MeasureFunction *measure;
    SetFunction *set_constraints;
    UpdateFunction *update_multipliers;
} PairKernels;

extern const PairKernels baseline_pair_kernels, avx2_pair_kernels, avx512_pair_kernels;

/* `instructions` must be no wider than the processor's widest. */
static inline const PairKernels *pair_kernels(Instructions instructions)
{
    const PairKernels *const kernels[] = {&baseline_pair_kernels, &avx2_pair_kernels,
                                          &avx512_pair_kernels};
    return kernels[instructions];
}
