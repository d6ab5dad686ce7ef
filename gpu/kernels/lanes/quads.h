/* Moves quads between memory, where each is whole, and lanes, by 128-bit accesses and transposes
 * in registers: hardware gathers are several times slower. Indices and strides count quads, but
 * in the functions that end in `_at` they count floats. */
#pragma once

#if LANE_COUNT == 1

INLINE Quads quads_from_quad(Quad value)
{
    return quads(lanes3(value.x, value.y, value.z), value.w);
}
#define RETURN_QUADS(get) return quads_from_quad(get(0))

#define PUT_QUADS(put, value) put(0, quads_sum(value))

INLINE Quad quads_sum(Quads value)
{
    return make_quad(value.v.x, value.v.y, value.v.z, value.w);
}

#else

/* Transposes each 4x4 block that four Lanes hold. */
INLINE Quads transpose_quads(Lanes a, Lanes b, Lanes c, Lanes d)
{
    Lanes ab_low = SHUFFLE_QUADS(a, b, 0, 4, 1, 5);
    Lanes ab_high = SHUFFLE_QUADS(a, b, 2, 6, 3, 7);
    Lanes cd_low = SHUFFLE_QUADS(c, d, 0, 4, 1, 5);
    Lanes cd_high = SHUFFLE_QUADS(c, d, 2, 6, 3, 7);
    Lanes3 v = {SHUFFLE_QUADS(ab_low, cd_low, 0, 1, 4, 5),
                SHUFFLE_QUADS(ab_low, cd_low, 2, 3, 6, 7),
                SHUFFLE_QUADS(ab_high, cd_high, 0, 1, 4, 5)};
    return quads(v, SHUFFLE_QUADS(ab_high, cd_high, 2, 3, 6, 7));
}
#define RETURN_QUADS(get)                                                                          \
    return transpose_quads(JOIN_QUADS(get, 0), JOIN_QUADS(get, 1), JOIN_QUADS(get, 2),             \
                           JOIN_QUADS(get, 3))

#define PUT_QUADS(put, value)                                                                      \
    Quads turned = transpose_quads((value).v.x, (value).v.y, (value).v.z, (value).w);              \
    SPLIT_QUADS(put, 0, turned.v.x);                                                               \
    SPLIT_QUADS(put, 1, turned.v.y);                                                               \
    SPLIT_QUADS(put, 2, turned.v.z);                                                               \
    SPLIT_QUADS(put, 3, turned.w)

/* Four sums across lanes, for little more than the price of one. */
INLINE Quad quads_sum(Quads value)
{
    Lanes xy = SHUFFLE_QUADS(value.v.x, value.v.y, 0, 4, 1, 5) +
               SHUFFLE_QUADS(value.v.x, value.v.y, 2, 6, 3, 7);
    Lanes zw = SHUFFLE_QUADS(value.v.z, value.w, 0, 4, 1, 5) +
               SHUFFLE_QUADS(value.v.z, value.w, 2, 6, 3, 7);
    return fold_quads(SHUFFLE_QUADS(xy, zw, 0, 1, 4, 5) + SHUFFLE_QUADS(xy, zw, 2, 3, 6, 7));
}

#endif

#ifdef HAS_LANE_TABLES
/* Deals the 64 floats of four Lanes out by fours, or gathers them back. */
#define EVERY_OTHER(a, b, odd) lanes_from_two(a, b, 2 * ints_counting() + (odd))
#define IN_TURNS(a, b, half)                                                                       \
    lanes_from_two(a, b, (ints_counting() >> 1) + (ints_counting() & 1) * 16 + 8 * (half))
INLINE Quads load_dense_quads(GLOBAL const float *start)
{
    Lanes parts[4] = {lanes_load(start, 0), lanes_load(start, 16), lanes_load(start, 32),
                      lanes_load(start, 48)};
    Lanes xz[2] = {EVERY_OTHER(parts[0], parts[1], 0), EVERY_OTHER(parts[2], parts[3], 0)};
    Lanes yw[2] = {EVERY_OTHER(parts[0], parts[1], 1), EVERY_OTHER(parts[2], parts[3], 1)};
    return quads(lanes3(EVERY_OTHER(xz[0], xz[1], 0), EVERY_OTHER(yw[0], yw[1], 0),
                        EVERY_OTHER(xz[0], xz[1], 1)),
                 EVERY_OTHER(yw[0], yw[1], 1));
}
INLINE void store_dense_quads(GLOBAL float *start, Quads value)
{
    UNROLLED
    for (int half_ = 0; half_ < 2; half_++) {
        Lanes xz = IN_TURNS(value.v.x, value.v.z, half_);
        Lanes yw = IN_TURNS(value.v.y, value.w, half_);
        lanes_store(start, 32 * half_, IN_TURNS(xz, yw, 0));
        lanes_store(start, 32 * half_ + 16, IN_TURNS(xz, yw, 1));
    }
}
#endif

/* Lane n gets quad indices[n]. */
INLINE Quads gather_quads(GLOBAL const float *base, GLOBAL const int *indices)
{
#define GET_INDEXED(lane) quad_load(base, indices[lane])
    RETURN_QUADS(GET_INDEXED);
}

/* Lane n gets quad first + n * stride. */
INLINE Quads load_quads(GLOBAL const float *base, int first, int stride)
{
    GLOBAL const float *start = base + 4 * (size_t)first;
#ifdef HAS_LANE_TABLES
    if (stride == 1) {
        return load_dense_quads(start);
    }
#endif
#define GET_STRIDED(lane) quad_load(start, stride *(lane))
    RETURN_QUADS(GET_STRIDED);
}

/* Lane n goes to quad first + n * stride. */
INLINE void store_quads(GLOBAL float *base, int first, int stride, Quads value)
{
    GLOBAL float *start = base + 4 * (size_t)first;
#ifdef HAS_LANE_TABLES
    if (stride == 1) {
        store_dense_quads(start, value);
        return;
    }
#endif
#define PUT_STRIDED(lane, part) quad_store(start, stride *(lane), part)
    PUT_QUADS(PUT_STRIDED, value);
}

INLINE Quads gather_quads_at(GLOBAL const float *base, GLOBAL const int *places)
{
#define GET_PLACED(lane) quad_load_at(base, places[lane])
    RETURN_QUADS(GET_PLACED);
}

INLINE void store_quads_at(GLOBAL float *base, int first, int stride, Quads value)
{
    GLOBAL float *start = base + first;
#define PUT_PLACED(lane, part) quad_store_at(start, stride *(lane), part)
    PUT_QUADS(PUT_PLACED, value);
}
