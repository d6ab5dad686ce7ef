/* As much of gpu/kernels/lanes/lanes_c.h as the solid kernels need, for one lane of plain floats.
 */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

#define LANE_COUNT 1
#define GLOBAL
#define UNROLLED _Pragma("GCC unroll 16")
#define INLINE static inline __attribute__((always_inline, unused))

typedef float Lanes;
typedef int LaneInts;
typedef bool LaneMask;
typedef struct Quad {
    float x, y, z, w;
} Quad;

#define lanes_splat(value) (value)
#define lanes_sum(value) (value)
#define lanes_load(base, first) ((base)[first])
#define lanes_store(base, first, value) ((base)[first] = (value))
#define lanes_greater(a, b) ((a) > (b))
#define lanes_select(mask, yes, no) ((mask) ? (yes) : (no))
#define lanes_gather(base, index) ((base)[index])
#define ints_load lanes_load
#define prefetch_line(base, index) __builtin_prefetch((base) + (index))
#define lanes_abs fabsf
#define lanes_sqrt sqrtf

INLINE Lanes lanes_min(Lanes a, Lanes b)
{
    return a < b ? a : b;
}
INLINE Lanes lanes_max(Lanes a, Lanes b)
{
    return a > b ? a : b;
}
INLINE Quad make_quad(float x, float y, float z, float w)
{
    return (Quad){x, y, z, w};
}
INLINE Quad quad_load_at(const float *base, int place)
{
    const float *at = base + place;
    return make_quad(at[0], at[1], at[2], at[3]);
}
INLINE void quad_store_at(float *base, int place, Quad value)
{
    float *at = base + place;
    at[0] = value.x;
    at[1] = value.y;
    at[2] = value.z;
    at[3] = value.w;
}
INLINE Quad quad_load(const float *base, int index)
{
    return quad_load_at(base, 4 * index);
}
INLINE void quad_store(float *base, int index, Quad value)
{
    quad_store_at(base, 4 * index, value);
}

#define PARAMETER_IN(type, name) , const type *restrict name
#define PARAMETER_OUT(type, name) , type *restrict name
#define PARAMETER_VALUE(type, name) , type name
#define KERNEL(name)                                                                               \
    INLINE void name##_item(int item name##_ARGUMENTS(PARAMETER_IN, PARAMETER_OUT, PARAMETER_VALUE))
