/* Packs the terms beside the matrix for kernels. */
#pragma once

#include "gpu/solver/packed_terms.h"

/* Replaces the terms, and adds to `pairs` any bins that they are the first to join. */
Status terms_set(Terms *terms, Device *device, Pool *pool, TermList given, PairSet *pairs);
void terms_free(Terms *terms);
