/* Lanes for an OpenCL compiler, which is given LANE_COUNT as 1 or 16. See lanes.h, and lanes_c.h
 * for what each function promises. */
#pragma once

#define GLOBAL __global
#define UNROLLED _Pragma("unroll")
#define INLINE static inline __attribute__((always_inline))

typedef float4 Quad;

#if LANE_COUNT == 1

typedef float Lanes;
typedef int LaneInts;
#define ints_counting() 0
#define lanes_bits as_int
#define lanes_of_bits as_float
#define lanes_of_ints convert_float
#define LOAD_LANES(pointer) (*(pointer))
#define STORE_LANES(pointer, value) (*(pointer) = (value))

INLINE Lanes lanes_gather(GLOBAL const float *base, LaneInts indices)
{
    return base[indices];
}
INLINE bool mask_any(LaneInts a)
{
    return a != 0;
}
INLINE float lanes_sum(Lanes a)
{
    return a;
}

#else

typedef float16 Lanes;
typedef int16 LaneInts;
#define ints_counting() ((LaneInts)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
#define lanes_bits as_int16
#define lanes_of_bits as_float16
#define lanes_of_ints convert_float16
#define LOAD_LANES(pointer) vload16(0, pointer)
#define STORE_LANES(pointer, value) vstore16(value, 0, pointer)

#define PICK(index, start) ((index) % 4 + (index) / 4 * LANE_COUNT + (start))
#define PICK_FOUR(i, j, k, l, start) PICK(i, start), PICK(j, start), PICK(k, start), PICK(l, start)
#define PICK_ALL(i, j, k, l)                                                                       \
    PICK_FOUR(i, j, k, l, 0), PICK_FOUR(i, j, k, l, 4), PICK_FOUR(i, j, k, l, 8),                  \
        PICK_FOUR(i, j, k, l, 12)
#ifdef __clang__
#define SHUFFLE_QUADS(a, b, i, j, k, l) __builtin_shufflevector(a, b, PICK_ALL(i, j, k, l))
#else
#define SHUFFLE_QUADS(a, b, i, j, k, l) shuffle2(a, b, (uint16)(PICK_ALL(i, j, k, l)))
#endif
#define JOIN_QUADS(get, lane) ((Lanes)(get(lane), get(lane + 4), get(lane + 8), get(lane + 12)))
#define SPLIT_QUADS(put, lane, value)                                                              \
    (put(lane, value.s0123), put(lane + 4, value.s4567), put(lane + 8, value.s89ab),               \
     put(lane + 12, value.scdef))

/* Volatile, or the compiler makes a hardware gather of it, which is three times slower. */
INLINE Quad gather_four(volatile GLOBAL const float *base, int4 indices)
{
    return (Quad)(base[indices.x], base[indices.y], base[indices.z], base[indices.w]);
}
INLINE Lanes lanes_gather(GLOBAL const float *base, LaneInts indices)
{
    return (Lanes)(gather_four(base, indices.s0123), gather_four(base, indices.s4567),
                   gather_four(base, indices.s89ab), gather_four(base, indices.scdef));
}
INLINE bool mask_any(LaneInts a)
{
    return any(a);
}
INLINE Quad fold_quads(Lanes a)
{
    float8 eight = a.lo + a.hi;
    return eight.lo + eight.hi;
}
INLINE float lanes_sum(Lanes a)
{
    Quad four = fold_quads(a);
    return (four.x + four.z) + (four.y + four.w);
}

/* OpenCL's own shuffle goes through memory, lane by lane. */
#if defined(__clang__) && defined(__AVX512F__)
#define HAS_LANE_TABLES
#define ints_load_bytes(bytes, first) convert_int16(vload16(0, (bytes) + (first)))
#define lanes_from_one __builtin_ia32_permvarsf512
#define lanes_from_two(first, second, places) __builtin_ia32_vpermi2varps512(first, places, second)
#endif

#endif

typedef LaneInts LaneMask;

#define lanes_splat(value) ((Lanes)((float)(value)))
#define ints_splat(value) ((LaneInts)((int)(value)))
#define lanes_load(base, first) LOAD_LANES((base) + (first))
#define lanes_store(base, first, value) STORE_LANES((base) + (first), value)
#define ints_raised(value) ((value) << 16)
#define ints_load lanes_load
#define ints_store lanes_store

#define lanes_less(a, b) ((a) < (b))
#define lanes_greater(a, b) ((a) > (b))
#define ints_equal(a, b) ((a) == (b))
#define mask_and(a, b) ((a) & (b))
#define mask_not(a) (!(a))
#define mask_from_bits(bits) (((ints_splat(1) << ints_counting()) & (bits)) != 0)

#define lanes_select(mask, yes, no) ((mask) ? (yes) : (no))
#define lanes_abs fabs
#define lanes_sqrt sqrt
#define float_sqrt sqrt
#define float_bits as_int

INLINE Lanes lanes_min(Lanes a, Lanes b)
{
    return a < b ? a : b;
}
INLINE Lanes lanes_max(Lanes a, Lanes b)
{
    return a > b ? a : b;
}

INLINE void prefetch_line(GLOBAL const float *base, ptrdiff_t index)
{
#if LANE_COUNT > 1 && defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
    __builtin_prefetch((const void *)(size_t)(base + index));
#endif
}

INLINE Quad make_quad(float x, float y, float z, float w)
{
    return (Quad)(x, y, z, w);
}
INLINE Quad quad_load_at(GLOBAL const float *base, int place)
{
    return vload4(0, base + (uint)place);
}
INLINE void quad_store_at(GLOBAL float *base, int place, Quad value)
{
    vstore4(value, 0, base + (uint)place);
}
INLINE Quad quad_load(GLOBAL const float *base, int index)
{
    return ((GLOBAL const Quad *)base)[(uint)index];
}
INLINE void quad_store(GLOBAL float *base, int index, Quad value)
{
    ((GLOBAL Quad *)base)[(uint)index] = value;
}
#define QUAD_PART(value, part) ((value).part)

typedef struct Team {
    int member;
    int size;
    __local Quad *shared; /* TEAM_QUADS of them */
} Team;

/* No tree: with a barrier in a loop, PoCL's compile time grows exponentially. */
INLINE Quad team_sum(Team team, Quad value)
{
#if LANE_COUNT == 1
    team.shared[team.member] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value = team.shared[0];
    for (int member = 1; member < team.size; member++) {
        value += team.shared[member];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    return value;
}

INLINE void team_meet(Team team)
{
#if LANE_COUNT == 1
    barrier(CLK_GLOBAL_MEM_FENCE);
#endif
}

INLINE void team_store_sums(Team team, GLOBAL float *base, int first, const Quad *values, int count)
{
#if LANE_COUNT == 1
    for (int index = 0; index < count; index++) {
        team.shared[index * team.size + team.member] = values[index];
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (int index = team.member; index < count; index += team.size) {
        Quad sum = team.shared[index * team.size];
        for (int member = 1; member < team.size; member++) {
            sum += team.shared[index * team.size + member];
        }
        quad_store(base, first + index, sum);
    }
#else
    UNROLLED
    for (int index = 0; index < count; index++) {
        quad_store(base, first + index, values[index]);
    }
#endif
}

#define PARAMETER_IN(type, name) , GLOBAL const type *name
#define PARAMETER_OUT(type, name) , GLOBAL type *name
#define PARAMETER_VALUE(type, name) , type name
#define PARAMETERS(name) name##_ARGUMENTS(PARAMETER_IN, PARAMETER_OUT, PARAMETER_VALUE)
#define KERNEL(name) INLINE void name##_item(int item, Team team PARAMETERS(name))
