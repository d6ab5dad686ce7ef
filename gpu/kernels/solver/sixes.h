/* The six unknowns of a rigid body as one vector, and 6x6 blocks as six such rows. */
#pragma once

#include "gpu/kernels/lanes/lanes.h"
#include "gpu/kernels/solver/layout.h"

#ifdef __OPENCL_VERSION__
typedef float8 Six;
#define SIX(a, b, c, d, e, f) ((Six)(a, b, c, d, e, f, 0.0f, 0.0f))
#define SIX_OF_PARTS(quad, a, b, c, d, e, f)                                                       \
    SIX((quad).s##a, (quad).s##b, (quad).s##c, (quad).s##d, (quad).s##e, (quad).s##f)
#else
typedef float Six __attribute__((vector_size(4 * SIX_FLOATS), may_alias));
#define SIX(a, b, c, d, e, f) ((Six){a, b, c, d, e, f, 0.0f, 0.0f})
/* A quad's parts, by number. The two spare places get any of them. */
#if defined(__clang__) || __GNUC__ >= 12
#define SIX_OF_PARTS(quad, a, b, c, d, e, f)                                                       \
    __builtin_shufflevector(quad, quad, a, b, c, d, e, f, 0, 0)
#else
#define SIX_OF_PARTS(q, a, b, c, d, e, f) SIX((q)[a], (q)[b], (q)[c], (q)[d], (q)[e], (q)[f])
#endif
#endif
#define SIX_ZERO SIX(0.0f, 0.0f, 0.0f, 0.0f, 0.0f, 0.0f)

/* Six number `index` of a buffer, to read or to assign. */
#define SIX_IN(base, index) (((GLOBAL const Six *)(base))[index])
#define SIX_AT(base, index) (((GLOBAL Six *)(base))[index])

typedef union SixParts {
    Six whole;
    Quad halves[2];
    float parts[SIX_FLOATS];
} SixParts;

typedef struct BodyBlock {
    Six rows[6];
} BodyBlock;

INLINE SixParts six_parts(Six value)
{
    SixParts made = {value};
    return made;
}

INLINE float six_sum(Six value)
{
    SixParts split = six_parts(value);
    Quad sum = split.halves[0] + split.halves[1];
    return (QUAD_PART(sum, x) + QUAD_PART(sum, z)) + (QUAD_PART(sum, y) + QUAD_PART(sum, w));
}

INLINE BodyBlock body_block_zero(void)
{
    BodyBlock made = {{SIX_ZERO, SIX_ZERO, SIX_ZERO, SIX_ZERO, SIX_ZERO, SIX_ZERO}};
    return made;
}

/* Column `column` of block number `block`. */
INLINE Six body_block_column(GLOBAL const float *base, int block, int column)
{
    GLOBAL const float *top = base + (block * BODY_BLOCK_FLOATS + column);
    return SIX(top[0], top[8], top[16], top[24], top[32], top[40]);
}

INLINE BodyBlock body_block_load(GLOBAL const float *base, int block)
{
    BodyBlock made;
    UNROLLED
    for (int row = 0; row < 6; row++) {
        made.rows[row] = SIX_IN(base, 6 * block + row);
    }
    return made;
}

/* `source` is twice the block's number, plus one to transpose it. */
INLINE BodyBlock body_block_load_source(GLOBAL const float *base, int source)
{
    if (source % 2 == 0) {
        return body_block_load(base, source / 2);
    }
    BodyBlock made;
    UNROLLED
    for (int row = 0; row < 6; row++) {
        made.rows[row] = body_block_column(base, source / 2, row);
    }
    return made;
}

INLINE void body_block_store(GLOBAL float *base, int block, BodyBlock value)
{
    UNROLLED
    for (int row = 0; row < 6; row++) {
        SIX_AT(base, 6 * block + row) = value.rows[row];
    }
}

/* The sum of a block's rows, each times a part of `factors`. */
INLINE Six combine_rows(GLOBAL const float *base, int block, Six factors)
{
    SixParts split = six_parts(factors);
    GLOBAL const Six *rows = &SIX_IN(base, 6 * block);
    return (rows[0] * split.parts[0] + rows[1] * split.parts[1] + rows[2] * split.parts[2]) +
           (rows[3] * split.parts[3] + rows[4] * split.parts[4] + rows[5] * split.parts[5]);
}

/* A `lever` is a point of a body: its weight in w, and its arm times that weight in x, y and z.
 * Gives what a force there adds to the body's force and torque. */
INLINE Six force_at_lever(Quad lever, float x, float y, float z)
{
    return SIX_OF_PARTS(lever, 3, 0, 0, 0, 2, 1) * SIX(1.0f, 0.0f, 0.0f, 0.0f, 1.0f, -1.0f) * x +
           SIX_OF_PARTS(lever, 0, 3, 0, 2, 0, 0) * SIX(0.0f, 1.0f, 0.0f, -1.0f, 0.0f, 1.0f) * y +
           SIX_OF_PARTS(lever, 0, 0, 3, 1, 0, 0) * SIX(0.0f, 0.0f, 1.0f, 1.0f, -1.0f, 0.0f) * z;
}

/* The same for three rows that are the x, y and z of a force. */
INLINE void add_rows_at_lever(BodyBlock *sum, Quad lever, Six x, Six y, Six z)
{
    sum->rows[0] += x * QUAD_PART(lever, w);
    sum->rows[1] += y * QUAD_PART(lever, w);
    sum->rows[2] += z * QUAD_PART(lever, w);
    sum->rows[3] += z * QUAD_PART(lever, y) - y * QUAD_PART(lever, z);
    sum->rows[4] += x * QUAD_PART(lever, z) - z * QUAD_PART(lever, x);
    sum->rows[5] += y * QUAD_PART(lever, x) - x * QUAD_PART(lever, y);
}

/* Takes a force and torque about a point at `offset`, whose w is zero, to the centre. */
INLINE Six move_wrench(Six wrench, Quad offset)
{
    SixParts force = six_parts(wrench);
    return wrench + force_at_lever(offset, force.parts[0], force.parts[1], force.parts[2]);
}

/* A rigid motion as seen from a point at `offset` from its centre. */
INLINE Six move_motion(Six motion, Quad offset)
{
    SixParts turn = six_parts(motion);
    float x = QUAD_PART(offset, x);
    float y = QUAD_PART(offset, y);
    float z = QUAD_PART(offset, z);
    return motion + SIX(turn.parts[4] * z - turn.parts[5] * y,
                        turn.parts[5] * x - turn.parts[3] * z,
                        turn.parts[3] * y - turn.parts[4] * x, 0.0f, 0.0f, 0.0f);
}
