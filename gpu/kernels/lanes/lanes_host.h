/* What only code on the host may do with Lanes: work across them, and read doubles. With lanes_c.h,
 * it has all that differs between instruction sets. */
#pragma once

#include <stdalign.h>
#include <stdint.h>

#include "base/math/vec.h"
#include "gpu/kernels/lanes/lanes.h"

/* A bit for each lane, from its sign. */
INLINE uint32_t sign_bits(LaneInts value)
{
#if LANE_COUNT == 16
    return _mm512_movepi32_mask((__m512i)value);
#elif defined(INTRINSIC)
    return (uint32_t)INTRINSIC(movemask)((Lanes)value);
#else
    LaneInts bits = (value >> 31) & (LaneInts){1, 2, 4, 8};
    return (uint32_t)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

/* Looks each lane up in a table of sixteen. */
INLINE Lanes lanes_pick(const float table[BIN_ROWS], LaneInts places)
{
#if LANE_COUNT == 16
    return _mm512_permutexvar_ps((__m512i)places, lanes_load(table, 0));
#elif LANE_COUNT == 8
    return _mm256_blendv_ps(_mm256_permutevar8x32_ps(lanes_load(table, 0), (__m256i)places),
                            _mm256_permutevar8x32_ps(lanes_load(table, 8), (__m256i)places),
                            (Lanes)(places << 28));
#else
    return lanes_gather(table, places);
#endif
}

INLINE LaneInts ints_pick(const int table[BIN_ROWS], LaneInts places)
{
    alignas(64) float bits[BIN_ROWS];
    memcpy(bits, table, sizeof bits);
    return (LaneInts)lanes_pick(bits, places);
}

/* Within a thousandth of 1 / sqrt(a), and over it by no more than rounding. */
INLINE Lanes inverse_root_or_less(Lanes a)
{
#if LANE_COUNT == 16
    return _mm512_rsqrt14_ps(a) * (1 - 0x1p-13F);
#else
    return 1 / lanes_sqrt(a);
#endif
}

/* The greatest of each coordinate across lanes. */
INLINE Quad greatest_of_each(Quads value)
{
    Quads turned = transpose_quads(value.v.x, value.v.y, value.v.z, value.w);
    Lanes most = lanes_max(lanes_max(turned.v.x, turned.v.y), lanes_max(turned.v.z, turned.w));
#if LANE_COUNT == 16
    most = lanes_max(most, _mm512_shuffle_f32x4(most, most, _MM_SHUFFLE(1, 0, 3, 2)));
    most = lanes_max(most, _mm512_shuffle_f32x4(most, most, _MM_SHUFFLE(2, 3, 0, 1)));
#elif LANE_COUNT == 8
    most = lanes_max(most, _mm256_permute2f128_ps(most, most, 1));
#endif
    return make_quad(most[0], most[1], most[2], most[3]);
}

INLINE Quad greatest_parts(Lanes3 value)
{
    return greatest_of_each(quads(value, lanes_splat(0)));
}

INLINE Quad least_parts(Lanes3 value)
{
    return -greatest_parts(lanes3(-value.x, -value.y, -value.z));
}

typedef double DoubleQuad __attribute__((vector_size(4 * sizeof(double))));

INLINE DoubleQuad load_position(const Vec3 *position)
{
#if LANE_COUNT == 16
    return _mm256_maskz_loadu_pd(7, position);
#elif LANE_COUNT == 8
    return _mm256_maskload_pd(&position->x, _mm256_set_epi64x(0, -1, -1, -1));
#else
    return (DoubleQuad){position->x, position->y, position->z};
#endif
}

/* Taken in doubles, and then rounded. */
INLINE Quad offset_between(const Vec3 *from, const Vec3 *to)
{
    return __builtin_convertvector(load_position(to) - load_position(from), Quad);
}

INLINE float sum_of_sizes(Quad value)
{
    return fabsf(value[0]) + fabsf(value[1]) + fabsf(value[2]);
}
