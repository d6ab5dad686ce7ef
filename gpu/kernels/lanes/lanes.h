/* The language of kernels: what is common to C with vector extensions and to OpenCL C 1.2.
 *
 * NAME.h declares each kernel's arguments, and lists the kernels:
 *
 *     #define stretch_ARGUMENTS(IN, OUT, VALUE) IN(float, x) OUT(float, y) VALUE(float, scale)
 *     #define NAME_KERNELS(X) X(stretch, PER_LANES, 4096)
 *
 * OUT may be read as well. A VALUE is an int or a float. The list gives a kernel's shape (see
 * shape.h) and how many elements are worth a thread of their own: two microseconds' work,
 * and a multiple of 16. NAME.cl has the bodies, in which `item` is the work item:
 *
 *     KERNEL(stretch)
 *     {
 *         int first = item * LANE_COUNT;
 *         lanes_store(y, first, lanes_load(x, first) * scale);
 *     }
 *
 * Lanes (floats), LaneInts and Quad (four floats) take + - * /, with their own kind or a scalar.
 * Constants need their `f`. An UNROLLED loop keeps its arrays in registers. Helpers are INLINE, and
 * mark pointers into buffers as GLOBAL. A product and a sum may be fused. lanes_c.h and
 * lanes_opencl.h define the same functions as each other. */
#pragma once

#include "gpu/kernels/lanes/shape.h"

#ifdef __OPENCL_VERSION__
#include "gpu/kernels/lanes/lanes_opencl.h"
#elif defined(LANES_HEADER)
#include LANES_HEADER /* a scalar form, to measure against */
#else
#include "gpu/kernels/lanes/lanes_c.h"
#endif

/* In a PER_TEAM kernel over bins: the first lane of each of this member's parts of the bin. */
#define FOR_EACH_PART(lane, team)                                                                  \
    for (int lane = (team).member * LANE_COUNT; (lane) < BIN_ROWS;                                 \
         (lane) += (team).size * LANE_COUNT)

typedef struct Lanes3 {
    Lanes x, y, z;
} Lanes3;

/* One quad in each lane. */
typedef struct Quads {
    Lanes3 v;
    Lanes w;
} Quads;

INLINE Lanes3 lanes3(Lanes x, Lanes y, Lanes z)
{
    Lanes3 made = {x, y, z};
    return made;
}
INLINE Lanes3 lanes3_splat(float x, float y, float z)
{
    return lanes3(lanes_splat(x), lanes_splat(y), lanes_splat(z));
}
INLINE Lanes3 lanes3_zero(void)
{
    return lanes3_splat(0.0f, 0.0f, 0.0f);
}
INLINE Lanes3 lanes3_add(Lanes3 a, Lanes3 b)
{
    return lanes3(a.x + b.x, a.y + b.y, a.z + b.z);
}
INLINE Lanes3 lanes3_sub(Lanes3 a, Lanes3 b)
{
    return lanes3(a.x - b.x, a.y - b.y, a.z - b.z);
}
INLINE Lanes3 lanes3_scale(Lanes3 a, Lanes factor)
{
    return lanes3(a.x * factor, a.y * factor, a.z * factor);
}

/* a + factor b */
INLINE Lanes3 lanes3_add_scaled(Lanes3 a, Lanes3 b, Lanes factor)
{
    return lanes3(a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor);
}

INLINE Lanes lanes3_dot(Lanes3 a, Lanes3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
INLINE Lanes3 lanes3_cross(Lanes3 a, Lanes3 b)
{
    return lanes3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
INLINE Lanes3 lanes3_select(LaneMask mask, Lanes3 yes, Lanes3 no)
{
    return lanes3(lanes_select(mask, yes.x, no.x), lanes_select(mask, yes.y, no.y),
                  lanes_select(mask, yes.z, no.z));
}

/* From three arrays of floats that start `stride` floats apart. */
INLINE Lanes3 lanes3_load(GLOBAL const float *base, int first, int stride)
{
    GLOBAL const float *start = base + first;
    return lanes3(lanes_load(start, 0), lanes_load(start, stride), lanes_load(start, 2 * stride));
}
INLINE void lanes3_store(GLOBAL float *base, int first, int stride, Lanes3 value)
{
    GLOBAL float *start = base + first;
    lanes_store(start, 0, value.x);
    lanes_store(start, stride, value.y);
    lanes_store(start, 2 * stride, value.z);
}

/* Asks for `count` fields of BIN_ROWS floats, from field `first`. */
INLINE void prefetch_fields(GLOBAL const float *base, int first, int count)
{
    UNROLLED
    for (int field = 0; field < count; field++) {
        prefetch_line(base, ((ptrdiff_t)first + field) * BIN_ROWS);
    }
}

/* Likewise, from integer number `first`. */
INLINE void prefetch_ints(GLOBAL const int *base, int first, int lines)
{
    UNROLLED
    for (int line = 0; line < lines; line++) {
        prefetch_line((GLOBAL const float *)base, (ptrdiff_t)first + line * BIN_ROWS);
    }
}

INLINE Quads quads(Lanes3 v, Lanes w)
{
    Quads made = {v, w};
    return made;
}

#include "gpu/kernels/lanes/quads.h"
