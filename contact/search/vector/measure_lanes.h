/* The body of a MeasureFunction, compiled once for each instruction set. It is closest.c without
 * branches, which neighbouring pairs take at random. */
#pragma once

#include "contact/search/vector/measure.h"
#include "gpu/kernels/lanes/lanes_c.h"

enum {
    WIDE_COUNT = LANE_COUNT / 2
};

/* Lanes of doubles. */
typedef double Wide __attribute__((vector_size(8 * WIDE_COUNT)));
typedef __typeof__((Wide){0} < (Wide){0}) WideMask;

typedef struct WideVec {
    Wide x, y, z;
} WideVec;

typedef struct WideClosest {
    Wide weights[4];
    WideVec between; /* from the second side to the first */
} WideClosest;

#if LANE_COUNT == 16
#define WIDE_INTRINSIC(name) _mm512_##name##_pd
#elif LANE_COUNT == 8
#define WIDE_INTRINSIC(name) _mm256_##name##_pd
#elif defined(__SSE2__)
#define WIDE_INTRINSIC(name) _mm_##name##_pd
#endif

INLINE Wide wide_splat(double value)
{
    return value - (Wide){0};
}
INLINE Wide wide_select(WideMask mask, Wide yes, Wide no)
{
    return (Wide)(((WideMask)yes & mask) | ((WideMask)no & ~mask));
}

/* In both, a NaN in `a` gives `b`. */
INLINE Wide wide_min(Wide a, Wide b)
{
#ifdef WIDE_INTRINSIC
    return WIDE_INTRINSIC(min)(a, b);
#else
    return wide_select(a < b, a, b);
#endif
}
INLINE Wide wide_max(Wide a, Wide b)
{
#ifdef WIDE_INTRINSIC
    return WIDE_INTRINSIC(max)(a, b);
#else
    return wide_select(a > b, a, b);
#endif
}
INLINE Wide wide_sqrt(Wide a)
{
#ifdef WIDE_INTRINSIC
    return WIDE_INTRINSIC(sqrt)(a);
#else
    return (Wide){sqrt(a[0]), sqrt(a[1])};
#endif
}
INLINE void wide_store(double *base, int first, Wide value)
{
    memcpy(base + first, &value, sizeof value);
}

INLINE WideVec wide_sub(WideVec a, WideVec b)
{
    return (WideVec){a.x - b.x, a.y - b.y, a.z - b.z};
}
INLINE WideVec wide_scale(WideVec a, Wide factor)
{
    return (WideVec){a.x * factor, a.y * factor, a.z * factor};
}
INLINE Wide wide_dot(WideVec a, WideVec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
INLINE WideVec wide_cross(WideVec a, WideVec b)
{
    return (WideVec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
INLINE WideVec wide_choose(WideMask mask, WideVec yes, WideVec no)
{
    return (WideVec){wide_select(mask, yes.x, no.x), wide_select(mask, yes.y, no.y),
                     wide_select(mask, yes.z, no.z)};
}

/* One point of each of the pairs from `first` on. */
INLINE WideVec wide_gather(const Vec3 *points, const PairQueue *queue, int first, int point)
{
#define AT(lane) (&points[queue->points[first + (lane)][point]])
#if LANE_COUNT == 4
    return (WideVec){{AT(0)->x, AT(1)->x}, {AT(0)->y, AT(1)->y}, {AT(0)->z, AT(1)->z}};
#else
    /* Loads x and y together, for every other lane, and then y and z. */
#define TWO(part, lane) _mm256_loadu2_m128d(&AT((lane) + 2)->part, &AT(lane)->part)
#if LANE_COUNT == 8
#define EVERY_OTHER(part, lane) TWO(part, lane)
#else
#define EVERY_OTHER(part, lane)                                                                    \
    _mm512_insertf64x4(_mm512_castpd256_pd512(TWO(part, lane)), TWO(part, (lane) + 4), 1)
#endif
    Wide even = EVERY_OTHER(x, 0);
    Wide odd = EVERY_OTHER(x, 1);
    return (WideVec){WIDE_INTRINSIC(unpacklo)(even, odd), WIDE_INTRINSIC(unpackhi)(even, odd),
                     WIDE_INTRINSIC(unpackhi)(EVERY_OTHER(y, 0), EVERY_OTHER(y, 1))};
#undef EVERY_OTHER
#undef TWO
#endif
#undef AT
}

INLINE Wide as_share(Wide value)
{
    return wide_min(wide_max(value, wide_splat(0)), wide_splat(1));
}

/* Corners are relative to the point. */
INLINE WideClosest wide_point_face(const WideVec corners[3])
{
    WideVec sides[3];
    Wide lengths[3]; /* squared */
    WideClosest closest = {.weights = {wide_splat(1)}};
    Wide least = wide_splat(INFINITY);
#pragma GCC unroll 3
    for (int side = 0; side < 3; side++) {
        int next = (side + 1) % 3;
        sides[side] = wide_sub(corners[next], corners[side]);
        lengths[side] = wide_dot(sides[side], sides[side]);
        Wide weight = -as_share(-wide_dot(corners[side], sides[side]) / lengths[side]);
        WideVec between = wide_sub(wide_scale(sides[side], weight), corners[side]);
        Wide length = wide_dot(between, between);
        WideMask nearer = length < least;
        least = wide_min(length, least);
        closest.between = wide_choose(nearer, between, closest.between);
        Wide *weights = closest.weights + 1;
        weights[side] = wide_select(nearer, -1 - weight, weights[side]);
        weights[next] = wide_select(nearer, weight, weights[next]);
        weights[(side + 2) % 3] = wide_select(nearer, wide_splat(0), weights[(side + 2) % 3]);
    }
    WideVec across = wide_cross(sides[2], sides[0]);
    Wide size = wide_dot(across, across);
    Wide inside[3]; /* each corner's weight, times the size */
    inside[2] = wide_dot(across, wide_cross(corners[0], sides[0]));
    inside[1] = wide_dot(across, wide_cross(corners[0], sides[2]));
    inside[0] = size - inside[1] - inside[2];
    WideMask over = (size > PARALLEL_SINE_SQUARED * lengths[2] * lengths[0]) &
                    (wide_min(inside[0], wide_min(inside[1], inside[2])) >= 0);
    Wide scale = -1 / size;
#pragma GCC unroll 3
    for (int corner = 0; corner < 3; corner++) {
        closest.weights[1 + corner] =
            wide_select(over, inside[corner] * scale, closest.weights[1 + corner]);
    }
    closest.between = wide_choose(over, wide_scale(across, wide_dot(across, corners[0]) * scale),
                                  closest.between);
    return closest;
}

/* The other three ends are relative to the first. */
INLINE WideClosest wide_edge_edge(const WideVec ends[3])
{
    WideVec first = ends[0];
    WideVec offset = ends[1];
    WideVec second = wide_sub(ends[2], offset);
    WideVec across = wide_cross(first, second);
    Wide size = wide_dot(across, across);
    Wide first_length = wide_dot(first, first); /* squared, as is the next */
    Wide second_length = wide_dot(second, second);
    Wide onto_first[2] = {as_share(wide_dot(offset, first) / first_length),
                          as_share(wide_dot(ends[2], first) / first_length)};
    Wide on_first = wide_select(size > PARALLEL_SINE_SQUARED * first_length * second_length,
                                as_share(wide_dot(wide_cross(offset, second), across) / size),
                                (onto_first[0] + onto_first[1]) * 0.5);
    Wide on_second =
        as_share(wide_dot(wide_sub(wide_scale(first, on_first), offset), second) / second_length);
    on_first = wide_select(on_second == 0, onto_first[0], on_first);
    on_first = wide_select(on_second == 1, onto_first[1], on_first);
    return (WideClosest){
        {1 - on_first, on_first, on_second - 1, -on_second},
        wide_sub(wide_sub(wide_scale(first, on_first), offset), wide_scale(second, on_second))};
}

INLINE void gather_relative(const Vec3 *points, const PairQueue *queue, int first, WideVec rest[3])
{
    WideVec origin = wide_gather(points, queue, first, 0);
#pragma GCC unroll 3
    for (int point = 0; point < 3; point++) {
        rest[point] = wide_sub(wide_gather(points, queue, first, 1 + point), origin);
    }
}

INLINE void measure_lanes(PairKind kind, const Vec3 *from, const Vec3 *to, PairQueue *queue,
                          int first)
{
    WideVec rest[3];
    gather_relative(to, queue, first, rest);
    WideClosest closest = kind == PAIR_POINT_FACE ? wide_point_face(rest) : wide_edge_edge(rest);
    Wide distance = wide_sqrt(wide_dot(closest.between, closest.between));
    WideVec normal = wide_scale(closest.between, 1 / wide_max(distance, wide_splat(1e-150)));
#pragma GCC unroll 4
    for (int point = 0; point < 4; point++) {
        wide_store(queue->weights[point], first, closest.weights[point]);
    }
    wide_store(queue->normals[0], first, normal.x);
    wide_store(queue->normals[1], first, normal.y);
    wide_store(queue->normals[2], first, normal.z);
    wide_store(queue->distances, first, distance);

    gather_relative(from, queue, first, rest);
    Wide second = wide_dot(normal, rest[0]);
    Wide far_side = wide_max(wide_dot(normal, rest[1]), wide_dot(normal, rest[2]));
    Wide separation = kind == PAIR_POINT_FACE ? -wide_max(second, far_side)
                                              : wide_min(second, wide_splat(0)) - far_side;
    wide_store(queue->least, first, wide_min(separation, distance));
}

static void measure(PairKind kind, const Vec3 *from, const Vec3 *to, PairQueue *queue)
{
    for (int spare = queue->count; spare % WIDE_COUNT != 0; spare++) {
        memcpy(queue->points[spare], queue->points[0], sizeof queue->points[0]);
    }
    for (int first = 0; first < queue->count; first += WIDE_COUNT) {
        measure_lanes(kind, from, to, queue, first);
    }
}
