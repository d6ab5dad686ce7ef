/* The body of a CullFunction, compiled once for each instruction set.
 *
 * A point's code has a bit for each side of a slab that it is outside at both ends of the move, and
 * so all through it (as Cohen and Sutherland clip lines). A point with a bit is clear, and so is an
 * edge whose ends share one. A patch's box is three such slabs. */
#pragma once

#include <assert.h>

#include "contact/vector/cull.h"
#include "gpu/kernels/lanes/lanes_host.h"

static_assert((int)PATCH_WIDTH == BIN_ROWS, "lanes_pick looks up a patch's points");

enum {
    EDGE_DIRECTIONS = 3,
    IS_CORNER = 1 << 2 * EDGE_DIRECTIONS, /* the code's bit for an end of the edge itself */
};

/* Covers the rounding of a few float operations, as a share of the largest coordinate. */
static const double ROUNDING = 4e-6;

typedef unsigned LaneBits __attribute__((vector_size(sizeof(LaneInts))));

typedef struct PointCodes {
    alignas(64) int of[PATCH_WIDTH];
} PointCodes;

/* For each of a patch's edges, a bit for each edge of the other in its reach. */
typedef struct Reached {
    alignas(64) int by[PATCH_EDGES];
} Reached;

/* A degenerate direction comes out shorter than 1, which culls less but is as safe. */
INLINE Lanes3 unit_or_less(Lanes3 a)
{
    return lanes3_scale(a, inverse_root_or_less(lanes3_dot(a, a) + 1e-30F));
}

/* Gives another patch's points from the own patch's origin, and a bound on how far that shifts
 * them. */
INLINE float load_points(const PatchMove *own, const PatchMove *other, PatchPoints *points)
{
    float farthest = 0;
#pragma GCC unroll 2
    for (int time = 0; time < 2; time++) {
        Quad shift = offset_between(&own->origins[time], &other->origins[time]);
        farthest += sum_of_sizes(shift);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            for (int first = 0; first < PATCH_WIDTH; first += LANE_COUNT) {
                lanes_store(points->at[time][axis], first,
                            lanes_load(other->points.at[time][axis], first) + shift[axis]);
            }
        }
    }
    return farthest;
}

INLINE void store_slab(Slabs *slabs, int slab, int first, Lanes3 direction, Lanes3 corners[2][3],
                       bool is_face)
{
    lanes_store(slabs->directions[slab][0], first, direction.x);
    lanes_store(slabs->directions[slab][1], first, direction.y);
    lanes_store(slabs->directions[slab][2], first, direction.z);
    Lanes width = {0};
#pragma GCC unroll 2
    for (int time = 0; time < 2; time++) {
        Lanes a = lanes3_dot(direction, corners[time][0]);
        Lanes b = lanes3_dot(direction, corners[time][1]);
        Lanes c = is_face ? lanes3_dot(direction, corners[time][2]) : b;
        Lanes low = lanes_min(a, lanes_min(b, c));
        Lanes high = lanes_max(a, lanes_max(b, c));
        lanes_store(slabs->middles[slab][time], first, (low + high) * 0.5F);
        width = lanes_max(width, high - low);
    }
    lanes_store(slabs->radii[slab], first, width * 0.5F);
}

/* Directions are those of the middle of the move: the normal, then across each side of a face, or
 * across and along an edge. */
INLINE void build_slabs(const Patch *patch, const PatchPoints *points,
                        const uint8_t *const places[3], int count, bool is_face, Slabs *slabs)
{
    for (int first = 0; first < count; first += LANE_COUNT) {
        Lanes3 corners[2][3];
        Lanes3 middles[3];
#pragma GCC unroll 3
        for (int corner = 0; corner < 3; corner++) {
            LaneInts place = ints_load_bytes(places[corner], first);
            ints_store(slabs->corners[corner], first, ints_pick(patch->points, place));
#pragma GCC unroll 2
            for (int time = 0; time < 2; time++) {
                corners[time][corner] = (Lanes3){lanes_pick(points->at[time][0], place),
                                                 lanes_pick(points->at[time][1], place),
                                                 lanes_pick(points->at[time][2], place)};
            }
            middles[corner] = lanes3_add(corners[0][corner], corners[1][corner]);
        }
        Lanes3 along = unit_or_less(lanes3_sub(middles[1], middles[0]));
        Lanes3 aside = lanes3_sub(middles[2], middles[0]);
        if (!is_face) { /* one that has no face takes any direction */
            aside = lanes3_add(aside, lanes3_splat(3.6e-9F, 4.8e-9F, 8e-9F));
        }
        Lanes3 normal = unit_or_less(lanes3_cross(along, aside));
        store_slab(slabs, 0, first, normal, corners, is_face);
        store_slab(slabs, 1, first, lanes3_cross(normal, along), corners, is_face);
        if (!is_face) {
            store_slab(slabs, 2, first, along, corners, false);
            continue;
        }
#pragma GCC unroll 2
        for (int side = 1; side < 3; side++) {
            Lanes3 across =
                lanes3_cross(normal, lanes3_sub(middles[(side + 1) % 3], middles[side]));
            store_slab(slabs, 1 + side, first, unit_or_less(across), corners, true);
        }
    }
}

static void build_face_slabs(const Patch *patch, const PatchPoints *points, Slabs *slabs)
{
    const uint8_t *const places[3] = {patch->faces[0], patch->faces[1], patch->faces[2]};
    build_slabs(patch, points, places, patch->face_count, true, slabs);
}

INLINE int edges_in_block(const Patch *patch, int block)
{
    return int_min(patch->edge_count - block * PATCH_WIDTH, PATCH_WIDTH);
}

static void prepare(CullPatch *own)
{
    const Patch *patch = own->moving.patch;

    build_face_slabs(patch, &own->moving.move->points, &own->faces);
    for (int block = 0; block * PATCH_WIDTH < patch->edge_count; block++) {
        int first = block * PATCH_WIDTH;
        const uint8_t *const places[3] = {patch->edges[0] + first, patch->edges[1] + first,
                                          patch->edges[2] + first};
        build_slabs(patch, &own->moving.move->points, places, edges_in_block(patch, block), false,
                    &own->edges[block]);
    }
    own->ready = true;
}

/* One side of a test: a patch, with its points from the own patch's origin. */
typedef struct Probe {
    const Patch *patch;
    const PatchPoints *points;
    PointCodes box_codes; /* against the other side's box */
} Probe;

typedef struct Test {
    float distance;
    int one_object; /* all bits set if the two patches are of one */
} Test;

/* `below` and `above` are negative where a point is outside that side of a slab. */
INLINE LaneInts slab_code(Lanes below, Lanes above, int slab)
{
    return (((LaneInts)below >> 31) & (1 << 2 * slab)) |
           (((LaneInts)above >> 31) & (2 << 2 * slab));
}

INLINE void code_by_box(const CullPatch *own, const Bounds bounds[2], float distance, Probe *probe)
{
    Quad low[2];
    Quad high[2];
#pragma GCC unroll 2
    for (int time = 0; time < 2; time++) {
        low[time] = offset_between(&own->moving.move->origins[time], &bounds[time].low) - distance;
        high[time] =
            offset_between(&own->moving.move->origins[time], &bounds[time].high) + distance;
    }
    for (int first = 0; first < PATCH_WIDTH; first += LANE_COUNT) {
        LaneInts code = {0};
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            Lanes start = lanes_load(probe->points->at[0][axis], first);
            Lanes end = lanes_load(probe->points->at[1][axis], first);
            code |= slab_code(lanes_max(start - low[0][axis], end - low[1][axis]),
                              lanes_max(high[0][axis] - start, high[1][axis] - end), axis);
        }
        ints_store(probe->box_codes.of, first, code);
    }
}

/* A bit for each of its own points that may be in the other side's box. */
INLINE uint32_t points_in_box(const Probe *probe)
{
    uint32_t inside = 0;
    for (int first = 0; first < PATCH_WIDTH; first += LANE_COUNT) {
        inside |= sign_bits(ints_load(probe->box_codes.of, first) - 1) << first;
    }
    return inside & probe->patch->own_points;
}

/* Negative for each edge that its ends' codes do not clear. */
INLINE LaneInts edges_in_reach(const Patch *patch, const PointCodes *codes, int first)
{
    LaneInts a = ints_pick(codes->of, ints_load_bytes(patch->edges[0], first));
    LaneInts b = ints_pick(codes->of, ints_load_bytes(patch->edges[1], first));
    return ((a & b) | ((a | b) & IS_CORNER)) - 1;
}

INLINE uint32_t edges_in_box(const Probe *probe)
{
    uint32_t inside = 0;
    for (int first = 0; first < PATCH_EDGES; first += LANE_COUNT) {
        inside |= sign_bits(edges_in_reach(probe->patch, &probe->box_codes, first)) << first;
    }
    return inside & (uint32_t)(((uint64_t)1 << probe->patch->edge_count) - 1);
}

/* `elements` has a bit for each that `reached` holds. It is one loop, whose end alone is guessed
 * wrong. */
INLINE PairCode *write_codes(PairCode *next, PairRole role, uint32_t elements, Reached *reached)
{
    uint32_t left = 0;
    for (int first = 0; first < PATCH_EDGES; first += LANE_COUNT) {
        left |= sign_bits(ints_load(reached->by, first) != 0) << first;
    }
    for (left &= elements; left;) {
        int element = __builtin_ctz(left);
        uint32_t others = (uint32_t)reached->by[element];
        *next++ = pair_code(role, element, __builtin_ctz(others));
        others &= others - 1;
        reached->by[element] = (int)others;
        left &= left - (others == 0);
    }
    return next;
}

/* Lanes hold faces. */
static PairCode *test_points(const Slabs *faces, int count, const Probe *probe, uint32_t places,
                             Test test, PairRole role, PairCode *next)
{
    const float(*at)[3][PATCH_WIDTH] = probe->points->at;
    for (; places; places &= places - 1) {
        int place = __builtin_ctz(places);
        int point = probe->patch->points[place] | ~test.one_object;
        uint32_t reached = 0;
        for (int first = 0; first < count; first += LANE_COUNT) {
            Lanes beyond = lanes_splat(-INFINITY);
#pragma GCC unroll 4
            for (int slab = 0; slab < SLAB_DIRECTIONS; slab++) {
                Lanes heights[2];
#pragma GCC unroll 2
                for (int time = 0; time < 2; time++) {
                    heights[time] = lanes_load(faces->middles[slab][time], first);
#pragma GCC unroll 3
                    for (int axis = 0; axis < 3; axis++) {
                        heights[time] -= lanes_load(faces->directions[slab][axis], first) *
                                         at[time][axis][place];
                    }
                }
                Lanes off = lanes_max(lanes_min(heights[0], heights[1]),
                                      -lanes_max(heights[0], heights[1]));
                beyond = lanes_max(beyond, off - lanes_load(faces->radii[slab], first));
            }
            LaneInts is_corner = (ints_load(faces->corners[0], first) == point) |
                                 (ints_load(faces->corners[1], first) == point) |
                                 (ints_load(faces->corners[2], first) == point);
            reached |= sign_bits((LaneInts)(beyond - test.distance) & ~is_corner) << first;
        }
        for (reached &= (1U << count) - 1; reached; reached &= reached - 1) {
            *next++ = pair_code(role, place, __builtin_ctz(reached));
        }
    }
    return next;
}

/* Lanes hold points. */
INLINE void code_by_edge(const Slabs *slabs, int lane, const Probe *probe, Test test,
                         PointCodes *codes)
{
    for (int first = 0; first < PATCH_WIDTH; first += LANE_COUNT) {
        LaneInts points = ints_load(probe->patch->points, first) | ~test.one_object;
        LaneInts code =
            ((points == slabs->corners[0][lane]) | (points == slabs->corners[1][lane])) & IS_CORNER;
#pragma GCC unroll 3
        for (int slab = 0; slab < EDGE_DIRECTIONS; slab++) {
            Lanes heights[2];
#pragma GCC unroll 2
            for (int time = 0; time < 2; time++) {
                heights[time] = lanes_splat(slabs->middles[slab][time][lane]);
#pragma GCC unroll 3
                for (int axis = 0; axis < 3; axis++) {
                    heights[time] -= slabs->directions[slab][axis][lane] *
                                     lanes_load(probe->points->at[time][axis], first);
                }
            }
            Lanes radius = lanes_splat(slabs->radii[slab][lane]) + test.distance;
            code |= slab_code(radius + lanes_max(heights[0], heights[1]),
                              radius - lanes_min(heights[0], heights[1]), slab);
        }
        ints_store(codes->of, first, code);
    }
}

static PairCode *test_edges(const CullPatch *own, uint32_t own_edges, const Probe *other, Test test,
                            PairCode *next)
{
    uint32_t other_edges = edges_in_box(other);
    if (!other_edges) {
        return next;
    }
    /* Within one patch, each pair is listed by its later edge. */
    int is_self = -(other->patch == own->moving.patch);
    Reached reached = {0};
    for (; own_edges; own_edges &= own_edges - 1) {
        int edge = __builtin_ctz(own_edges);
        PointCodes codes;
        code_by_edge(&own->edges[(unsigned)edge / PATCH_WIDTH], (int)((unsigned)edge % PATCH_WIDTH),
                     other, test, &codes);
#pragma GCC unroll 8
        for (int first = 0; first < PATCH_EDGES; first += LANE_COUNT) {
            LaneInts bit = (edges_in_reach(other->patch, &codes, first) >> 31) & (int)(1U << edge);
            ints_store(reached.by, first, ints_load(reached.by, first) | bit);
        }
    }
    for (int first = 0; first < PATCH_EDGES; first += LANE_COUNT) {
        LaneInts later =
            (LaneInts)((LaneBits)ints_splat(is_self) << (LaneBits)(ints_counting() + first));
        ints_store(reached.by, first, ints_load(reached.by, first) & ~later);
    }
    return write_codes(next, OTHER_EDGE_OWN_EDGE, other_edges, &reached);
}

static int cull(CullPatch *own, const MovingPatch *other, double distance, PairCode *codes)
{
    if (!own->ready) {
        prepare(own);
    }
    const Patch *patch = own->moving.patch;
    alignas(64) PatchPoints other_points;
    float size = load_points(own->moving.move, other->move, &other_points) +
                 own->moving.move->size + other->move->size;
    Test test = {(float)(distance + ROUNDING * (size + distance)),
                 -(other->patch->object == patch->object)};
    Probe near;
    near.patch = patch;
    near.points = &own->moving.move->points;
    Probe far;
    far.patch = other->patch;
    far.points = &other_points;
    code_by_box(own, other->move->bounds, test.distance, &near);
    code_by_box(own, own->moving.move->bounds, test.distance, &far);
    PairCode *next = test_points(&own->faces, patch->face_count, &far, points_in_box(&far), test,
                                 OTHER_POINT_OWN_FACE, codes);
    uint32_t places = other->patch == patch ? 0 : points_in_box(&near);
    if (places) {
        Slabs faces;
        build_face_slabs(other->patch, &other_points, &faces);
        next = test_points(&faces, other->patch->face_count, &near, places, test,
                           OWN_POINT_OTHER_FACE, next);
    }
    return (int)(test_edges(own, edges_in_box(&near), &far, test, next) - codes);
}
