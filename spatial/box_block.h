/* Boxes side by side, to be tested at once. */
#pragma once

#include <string.h>

#include "spatial/float_box.h"

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

enum {
    BLOCK_BOXES = 8
};

typedef struct BoxBlock {
    float low[3][BLOCK_BOXES];
    float high[3][BLOCK_BOXES];
} BoxBlock;

typedef float BoxQuad __attribute__((vector_size(16)));
typedef int QuadMask __attribute__((vector_size(16)));

static inline void box_block_set(BoxBlock *block, int lane, const FloatBox *box)
{
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        block->low[axis][lane] = box->low[axis];
        block->high[axis][lane] = box->high[axis];
    }
}

static inline uint32_t quad_bits(QuadMask mask)
{
#ifdef __SSE2__
    return (uint32_t)_mm_movemask_ps((BoxQuad)mask);
#else
    mask &= (QuadMask){1, 2, 4, 8};
    return (uint32_t)(mask[0] | mask[1] | mask[2] | mask[3]);
#endif
}

/* A bit for each of a block's boxes that overlaps `box`. */
static inline uint32_t box_block_overlaps(const BoxBlock *block, const FloatBox *box)
{
    uint32_t apart = 0;
#pragma GCC unroll 2
    for (int quad = 0; quad < BLOCK_BOXES / 4; quad++) {
        QuadMask beyond = {0};
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            BoxQuad low;
            BoxQuad high;
            memcpy(&low, &block->low[axis][4 * quad], sizeof low);
            memcpy(&high, &block->high[axis][4 * quad], sizeof high);
            beyond |= (low > box->high[axis]) | (high < box->low[axis]);
        }
        apart |= quad_bits(beyond) << 4 * quad;
    }
    return apart ^ ((1U << BLOCK_BOXES) - 1);
}
