/* Lanes for a C compiler, at the widest width that its flags allow. See lanes.h. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__AVX512F__)
#define LANE_COUNT 16
#elif defined(__AVX2__)
#define LANE_COUNT 8
#else
#define LANE_COUNT 4
#endif

#if defined(__SSE2__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#define GLOBAL
#define UNROLLED _Pragma("GCC unroll 16")
#define INLINE static inline __attribute__((always_inline, unused))

typedef float Lanes __attribute__((vector_size(4 * LANE_COUNT)));
typedef int LaneInts __attribute__((vector_size(4 * LANE_COUNT)));
typedef float Quad __attribute__((vector_size(16)));

#if LANE_COUNT == 16
#define INTRINSIC(name) _mm512_##name##_ps
#elif LANE_COUNT == 8
#define INTRINSIC(name) _mm256_##name##_ps
#elif defined(__SSE2__)
#define INTRINSIC(name) _mm_##name##_ps
#endif

INLINE Lanes lanes_splat(float value)
{
    return value - (Lanes){0};
}
INLINE LaneInts ints_splat(int value)
{
    return value - (LaneInts){0};
}

/* 0, 1, 2 and so on. */
INLINE LaneInts ints_counting(void)
{
    static const int numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    LaneInts value;
    memcpy(&value, numbers, sizeof value);
    return value;
}

/* The same bits as the other type; and the same value. */
#define lanes_bits(value) ((LaneInts)(value))
#define lanes_of_bits(bits) ((Lanes)(bits))
#define lanes_of_ints(value) __builtin_convertvector(value, Lanes)

/* Each one's low half as its high half, and zeros below. */
INLINE LaneInts ints_raised(LaneInts value)
{
    typedef unsigned Unsigned __attribute__((vector_size(sizeof value)));
    return (LaneInts)((Unsigned)value << 16);
}

INLINE Lanes lanes_load(const float *base, int first)
{
    Lanes value;
    memcpy(&value, base + first, sizeof value);
    return value;
}
INLINE void lanes_store(float *base, int first, Lanes value)
{
    memcpy(base + first, &value, sizeof value);
}
INLINE LaneInts ints_load(const int *base, int first)
{
    LaneInts value;
    memcpy(&value, base + first, sizeof value);
    return value;
}
INLINE void ints_store(int *base, int first, LaneInts value)
{
    memcpy(base + first, &value, sizeof value);
}

INLINE LaneInts ints_load_bytes(const unsigned char *bytes, int first)
{
    const unsigned char *at = bytes + first;
#if LANE_COUNT == 16
    return (LaneInts)_mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)at));
#elif LANE_COUNT == 8
    return (LaneInts)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)at));
#else
    return (LaneInts){at[0], at[1], at[2], at[3]};
#endif
}

/* Asks for a cache line that will be needed soon. It may be past the buffer's end, and an empty
 * buffer is NULL, so the address is summed as integers. */
INLINE void prefetch_line(const float *base, ptrdiff_t index)
{
    uintptr_t place = (uintptr_t)base + (uintptr_t)index * sizeof(float);
    __builtin_prefetch((const void *)place); /* NOLINT(performance-no-int-to-ptr) */
}

INLINE Lanes lanes_gather(const float *base, LaneInts indices)
{
    Lanes value = {0};
    UNROLLED
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        value[lane] = base[indices[lane]];
    }
    return value;
}

#if LANE_COUNT == 16
typedef __mmask16 LaneMask;
#define lanes_less(a, b) _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ)
#define ints_equal(a, b) _mm512_cmpeq_epi32_mask((__m512i)(a), (__m512i)(b))
INLINE bool mask_any(LaneMask a)
{
    return a != 0;
}
#define lanes_select(mask, yes, no) ((Lanes)_mm512_mask_blend_ps(mask, no, yes))
#define mask_from_bits(bits) ((LaneMask)(bits))
#else
typedef LaneInts LaneMask;
#define lanes_less(a, b) ((a) < (b))
#define ints_equal(a, b) ((a) == (b))
INLINE bool mask_any(LaneMask a)
{
#ifdef INTRINSIC
    return INTRINSIC(movemask)((Lanes)a) != 0;
#else
    return (a[0] | a[1] | a[2] | a[3]) != 0;
#endif
}
INLINE Lanes lanes_select(LaneMask mask, Lanes yes, Lanes no)
{
#if LANE_COUNT == 8
    return _mm256_blendv_ps(no, yes, (Lanes)mask);
#else
    return (Lanes)(((LaneInts)yes & mask) | ((LaneInts)no & ~mask));
#endif
}
/* Lane n is set if bit n is. */
INLINE LaneMask mask_from_bits(int bits)
{
    return ((ints_splat(1) << ints_counting()) & bits) != 0;
}
#endif

#define lanes_greater(a, b) lanes_less(b, a)
#define mask_and(a, b) ((LaneMask)((a) & (b)))
#define mask_not(a) ((LaneMask) ~(a))

#if LANE_COUNT == 16
/* With this, one Lanes holds a whole bin, and a lookup in a few of them costs far less than a
 * gather. Of `places`, only as many low bits count as the table needs. */
#define HAS_LANE_TABLES
INLINE Lanes lanes_from_one(Lanes table, LaneInts places)
{
    return _mm512_permutexvar_ps((__m512i)places, table);
}
INLINE Lanes lanes_from_two(Lanes first, Lanes second, LaneInts places)
{
    return _mm512_permutex2var_ps(first, (__m512i)places, second);
}
#endif

/* In both, a NaN in either gives `b`. */
INLINE Lanes lanes_min(Lanes a, Lanes b)
{
#ifdef INTRINSIC
    return INTRINSIC(min)(a, b);
#else
    return lanes_select(a < b, a, b);
#endif
}
INLINE Lanes lanes_max(Lanes a, Lanes b)
{
#ifdef INTRINSIC
    return INTRINSIC(max)(a, b);
#else
    return lanes_select(a > b, a, b);
#endif
}

INLINE Lanes lanes_abs(Lanes a)
{
    return (Lanes)((LaneInts)a & 0x7fffffff);
}
INLINE Lanes lanes_sqrt(Lanes a)
{
#if defined(INTRINSIC)
    return INTRINSIC(sqrt)(a);
#elif defined(__aarch64__)
    return vsqrtq_f32(a);
#else
    return (Lanes){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
#endif
}
INLINE float float_sqrt(float a)
{
    return sqrtf(a);
}

INLINE int float_bits(float a)
{
    int bits = 0;
    memcpy(&bits, &a, sizeof bits);
    return bits;
}

INLINE Quad make_quad(float x, float y, float z, float w)
{
    return (Quad){x, y, z, w};
}

/* `index` counts quads. */
INLINE Quad quad_load_at(const float *base, int place)
{
    Quad value;
    memcpy(&value, base + place, sizeof value);
    return value;
}
INLINE void quad_store_at(float *base, int place, Quad value)
{
    memcpy(base + place, &value, sizeof value);
}
INLINE Quad quad_load(const float *base, int index)
{
    Quad value;
    memcpy(&value, base + 4 * (size_t)index, sizeof value);
    return value;
}
INLINE void quad_store(float *base, int index, Quad value)
{
    memcpy(base + 4 * (size_t)index, &value, sizeof value);
}

/* `part` is x, y, z or w. */
#define QUAD_PART(value, part) ((value)[QUAD_INDEX_##part])
#define QUAD_INDEX_x 0
#define QUAD_INDEX_y 1
#define QUAD_INDEX_z 2
#define QUAD_INDEX_w 3

/* Lanes as LANE_COUNT / 4 quads side by side, for quads.h. SHUFFLE_QUADS picks four of the eight
 * floats in each pair of quads. JOIN_QUADS takes `get(lane)` for every fourth lane. */
#define PICK(index, start) ((index) % 4 + (index) / 4 * LANE_COUNT + (start))
#define PICK_FOUR(i, j, k, l, start) PICK(i, start), PICK(j, start), PICK(k, start), PICK(l, start)
#if LANE_COUNT == 16
#define PICK_ALL(...)                                                                              \
    PICK_FOUR(__VA_ARGS__, 0), PICK_FOUR(__VA_ARGS__, 4), PICK_FOUR(__VA_ARGS__, 8),               \
        PICK_FOUR(__VA_ARGS__, 12)
#define JOIN_QUADS(get, lane)                                                                      \
    _mm512_insertf32x4(_mm512_insertf32x4(_mm512_insertf32x4(_mm512_castps128_ps512(get(lane)),    \
                                                             get((lane) + 4), 1),                  \
                                          get((lane) + 8), 2),                                     \
                       get((lane) + 12), 3)
#define SPLIT_QUADS(put, lane, value)                                                              \
    (put(lane, _mm512_castps512_ps128(value)), put((lane) + 4, _mm512_extractf32x4_ps(value, 1)),  \
     put((lane) + 8, _mm512_extractf32x4_ps(value, 2)),                                            \
     put((lane) + 12, _mm512_extractf32x4_ps(value, 3)))
#elif LANE_COUNT == 8
#define PICK_ALL(...) PICK_FOUR(__VA_ARGS__, 0), PICK_FOUR(__VA_ARGS__, 4)
#define JOIN_QUADS(get, lane)                                                                      \
    _mm256_insertf128_ps(_mm256_castps128_ps256(get(lane)), get((lane) + 4), 1)
#define SPLIT_QUADS(put, lane, value)                                                              \
    (put(lane, _mm256_castps256_ps128(value)), put((lane) + 4, _mm256_extractf128_ps(value, 1)))
#else
#define PICK_ALL(...) PICK_FOUR(__VA_ARGS__, 0)
#define JOIN_QUADS(get, lane) get(lane)
#define SPLIT_QUADS(put, lane, value) put(lane, value)
#endif

#ifdef __clang__
#define SHUFFLE_QUADS(a, b, ...) __builtin_shufflevector(a, b, PICK_ALL(__VA_ARGS__))
#else
#define SHUFFLE_QUADS(a, b, ...) __builtin_shuffle(a, b, (LaneInts){PICK_ALL(__VA_ARGS__)})
#endif

/* The sum of the quads that lie side by side in `a`. */
INLINE Quad fold_quads(Lanes a)
{
#if LANE_COUNT == 16
    __m256 half = _mm512_castps512_ps256(a) + _mm512_extractf32x8_ps(a, 1);
    return _mm256_castps256_ps128(half) + _mm256_extractf128_ps(half, 1);
#elif LANE_COUNT == 8
    return _mm256_castps256_ps128(a) + _mm256_extractf128_ps(a, 1);
#else
    return a;
#endif
}

INLINE float lanes_sum(Lanes a)
{
    Quad folded = fold_quads(a);
    return (folded[0] + folded[2]) + (folded[1] + folded[3]);
}

typedef struct Team {
    int member;
    int size;
} Team;

/* Gives each member the total. All of them must call it. */
INLINE Quad team_sum(Team team, Quad value)
{
    (void)team;
    return value;
}

/* All members must call it. They can then read what the others wrote before it. */
INLINE void team_meet(Team team)
{
    (void)team;
}

/* Stores the totals of `count` values, from quad `first`. All members must call it, and sum nothing
 * after it. They can then read what the others wrote before it. */
INLINE void team_store_sums(Team team, float *base, int first, const Quad *values, int count)
{
    (void)team;
    UNROLLED
    for (int index = 0; index < count; index++) {
        quad_store(base, first + index, values[index]);
    }
}

#define PARAMETER_IN(type, name) , const type *name
#define PARAMETER_OUT(type, name) , type *name
#define PARAMETER_VALUE(type, name) , type name
#define KERNEL(name)                                                                               \
    INLINE void name##_item(int item __attribute__((unused)),                                      \
                            Team team __attribute__((unused))                                      \
                            name##_ARGUMENTS(PARAMETER_IN, PARAMETER_OUT, PARAMETER_VALUE))
