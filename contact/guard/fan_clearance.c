#include "contact/guard/fan_clearance.h"

#include <string.h>

#include "base/sort.h"
#include "contact/geometry/gap.h"
#include "contact/geometry/time_of_impact.h"

enum {
    MEMO_BITS = 7,
};

/* Stands for the hub among the points of a pair. */
static const uint32_t HUB = UINT32_MAX;
/* m: a rim point this near a wall is on it. */
static const double ON_WALL = 1e-11;

typedef struct Point {
    Vec3 at;
    uint32_t name;
    int place;      /* in the rim */
    uint32_t walls; /* that it is clear outside, or for a rim point, on */
} Point;

/* Which of a pair's distances count. */
enum {
    BEFORE = 1,
    AFTER = 2,
    BETWEEN = 4,
    THROUGHOUT = BEFORE | AFTER | BETWEEN,
};

typedef struct Trial {
    const FanTest *test;
    const Fan *fan;
    Point hub;
    Point rim[MOST_RIM_NODES];
    bool hit;
    bool coincides;
    double before; /* the least distance over gap */
    double after;
    /* Faces share points and edges. These forget on a collision, which only repeats work. */
    uint8_t point_known[1 << MEMO_BITS];
    uint8_t edge_known[1 << MEMO_BITS];
    Point points[1 << MEMO_BITS];
    uint64_t edges[1 << MEMO_BITS];
} Trial;

static uint32_t memo_slot(uint64_t key)
{
    return (uint32_t)((key * 0x9e3779b97f4a7c15U) >> (64 - MEMO_BITS));
}

static Vec3 rest_point(const Trial *trial, uint32_t name)
{
    const FanTest *test = trial->test;
    if (name != HUB) {
        return spacing_point(test->spacing, test->mesh, mesh_node_from(test->mesh, name));
    }
    return vec3_lerp(spacing_point(test->spacing, test->mesh, trial->fan->ends_between[0]),
                     spacing_point(test->spacing, test->mesh, trial->fan->ends_between[1]),
                     trial->fan->end_share);
}

/* As the sweep will have it once the operation is done. */
static double pair_gap(const Trial *trial, PairKind kind, const Point *const points[4])
{
    double thickness = trial->test->thickness;
    if (!trial->test->mesh) {
        return thickness;
    }
    Vec3 rest[4];
    for (int point = 0; point < 4; point++) {
        rest[point] = rest_point(trial, points[point]->name);
    }
    return clamped(REST_GAP_SHARE * pair_closest(kind, rest).distance,
                   THINNEST_GAP_SHARE * thickness, thickness);
}

static void test_pair(Trial *trial, PairKind kind, const Point *const points[4], int counts)
{
    Vec3 from[4];
    Vec3 to[4];
    for (int point = 0; point < 4; point++) {
        from[point] = points[point]->at;
        to[point] = points[point]->name == HUB ? trial->fan->hub[1] : from[point];
    }
    Closest end = pair_closest(kind, to);
    double least = smaller(pair_separation(kind, from, end.normal), end.distance);
    double thickness = trial->test->thickness;
    if (least >= GUARDED_GAP_SHARE * thickness) {
        return;
    }
    double gap = pair_gap(trial, kind, points);
    double start = pair_closest(kind, from).distance;
    trial->coincides = trial->coincides || start < CROSSED_SHARE * THINNEST_GAP_SHARE * thickness;
    trial->before = smaller(start / gap, trial->before);
    if (counts & AFTER) {
        trial->after = smaller(end.distance / gap, trial->after);
    }
    if ((counts & BETWEEN) && least < FLOOR_SHARE * gap && !trial->hit) {
        trial->hit = pair_time_of_impact(kind, from, to, gap, &end) < 1;
    }
}

/* What a collapse does away with counts only towards how close things were. */
static int counts_with(const Trial *trial, int place, int other_place)
{
    int target = trial->fan->target;
    return target != NOT_ON_RIM && (place == target || other_place == target) ? BEFORE : THROUGHOUT;
}

static bool is_target(const Trial *trial, const Point *point)
{
    return point->place != NOT_ON_RIM && point->place == trial->fan->target;
}

static void test_point(Trial *trial, const Point *point)
{
    for (int side = 0; side < trial->fan->side_count && !is_target(trial, point); side++) {
        const int *ends = trial->fan->sides[side];
        if (point->place != ends[0] && point->place != ends[1]) {
            const Point *const pair[4] = {point, &trial->hub, &trial->rim[ends[0]],
                                          &trial->rim[ends[1]]};
            test_pair(trial, PAIR_POINT_FACE, pair, counts_with(trial, ends[0], ends[1]));
        }
    }
}

static void test_edge(Trial *trial, const Point *start, const Point *end)
{
    if (is_target(trial, start) || is_target(trial, end)) {
        return;
    }
    for (int place = 0; place < trial->fan->rim_count; place++) {
        if (start->place != place && end->place != place) {
            const Point *const pair[4] = {start, end, &trial->hub, &trial->rim[place]};
            test_pair(trial, PAIR_EDGE_EDGE, pair, counts_with(trial, place, place));
        }
    }
}

static void test_face(Trial *trial, const Point corners[3])
{
    if (!is_target(trial, &corners[0]) && !is_target(trial, &corners[1]) &&
        !is_target(trial, &corners[2])) {
        /* A collapse's hub ends where a Node was already. */
        const Point *const pair[4] = {&trial->hub, &corners[0], &corners[1], &corners[2]};
        test_pair(trial, PAIR_POINT_FACE, pair,
                  trial->fan->target == NOT_ON_RIM ? THROUGHOUT : BEFORE | BETWEEN);
    }
}

/* Tests a point the first time that it is met. */
static Point meet_point(Trial *trial, uint32_t name, Vec3 at)
{
    uint32_t slot = memo_slot(name);
    Point *point = &trial->points[slot];
    if (trial->point_known[slot] && point->name == name) {
        return *point;
    }
    trial->point_known[slot] = 1;
    int place = trial->test->mesh ? fan_place_of(trial->fan, name) : NOT_ON_RIM;
    if (place != NOT_ON_RIM) {
        *point = trial->rim[place];
        return *point;
    }
    double margin = GUARDED_GAP_SHARE * trial->test->thickness;
    *point = (Point){at, name, NOT_ON_RIM, fan_walls_passed(trial->fan, at, margin)};
    if (!point->walls) {
        test_point(trial, point);
    }
    return *point;
}

static bool is_side(const Fan *fan, int place, int other)
{
    for (int side = 0; place != NOT_ON_RIM && side < fan->side_count; side++) {
        const int *ends = fan->sides[side];
        if ((ends[0] == place && ends[1] == other) || (ends[0] == other && ends[1] == place)) {
            return true;
        }
    }
    return false;
}

static void meet_edge(Trial *trial, const Point *start, const Point *end)
{
    if ((start->walls & end->walls) || is_side(trial->fan, start->place, end->place)) {
        return;
    }
    uint64_t key = pair_key((int)start->name, (int)end->name);
    uint32_t slot = memo_slot(key);
    if (!trial->edge_known[slot] || trial->edges[slot] != key) {
        trial->edge_known[slot] = 1;
        trial->edges[slot] = key;
        test_edge(trial, start, end);
    }
}

static void meet_face(Trial *trial, const NearFace *face)
{
    Point corners[3];
    for (int corner = 0; corner < 3; corner++) {
        corners[corner] = meet_point(trial, face->points[corner], face->corners[corner]);
    }
    if (corners[0].walls & corners[1].walls & corners[2].walls) {
        return;
    }
    test_face(trial, corners);
    for (int side = 0; side < 3; side++) {
        meet_edge(trial, &corners[side], &corners[(side + 1) % 3]);
    }
}

static void begin_trial(Trial *trial, const FanTest *test)
{
    const Fan *fan = test->fan;
    trial->test = test;
    trial->fan = fan;
    trial->hub = (Point){fan->hub[0], HUB, NOT_ON_RIM, 0};
    trial->hit = false;
    trial->coincides = false;
    trial->before = INFINITY;
    trial->after = INFINITY;
    memset(trial->point_known, 0, sizeof trial->point_known);
    memset(trial->edge_known, 0, sizeof trial->edge_known);
    for (int place = 0; place < fan->rim_count; place++) {
        Vec3 at = fan->rim_points[place];
        /* The first two walls are above and below, where a neighbour could lie back over it. */
        uint32_t walls = test->mesh && !fan->folded ? fan_walls_passed(fan, at, -ON_WALL) & ~3U : 0;
        trial->rim[place] = (Point){at, fan->rim[place].index, place, walls};
    }
}

static void test_own_rim(Trial *trial)
{
    for (int place = 0; place < trial->fan->rim_count; place++) {
        test_point(trial, &trial->rim[place]);
    }
    for (int side = 0; side < trial->fan->side_count; side++) {
        const int *ends = trial->fan->sides[side];
        test_edge(trial, &trial->rim[ends[0]], &trial->rim[ends[1]]);
    }
}

static bool triangles_cross(const Vec3 first[3], const Vec3 second[3], const bool shared[2][3])
{
    const Vec3 *const triangles[2] = {first, second};
    for (int edged = 0; edged < 2; edged++) {
        for (int side = 0; side < 3; side++) {
            int next = (side + 1) % 3;
            Vec3 ends[2] = {triangles[edged][side], triangles[edged][next]};
            Vec3 place;
            if (!shared[edged][side] && !shared[edged][next] &&
                segment_pierces(ends, triangles[!edged], &place)) {
                return true;
            }
        }
    }
    return false;
}

static bool crosses_already(const FanTest *test, const NearFace *face)
{
    const Fan *fan = test->fan;
    for (int side = 0; side < fan->side_count; side++) {
        const int *ends = fan->sides[side];
        Vec3 corners[3] = {fan->rim_points[ends[0]], fan->rim_points[ends[1]], fan->hub[0]};
        bool shared[2][3] = {0};
        for (int end = 0; test->mesh && end < 2; end++) {
            for (int corner = 0; corner < 3; corner++) {
                if (fan->rim[ends[end]].index == face->points[corner]) {
                    shared[0][end] = true;
                    shared[1][corner] = true;
                }
            }
        }
        if (triangles_cross(corners, face->corners, (const bool(*)[3])shared)) {
            return true;
        }
    }
    return false;
}

bool fan_clears(const FanTest *test, const NearFace *faces, int count)
{
    Trial trial;
    begin_trial(&trial, test);
    if (test->mesh && test->fan->folded) {
        test_own_rim(&trial);
    }
    for (int face = 0; face < count; face++) {
        meet_face(&trial, &faces[face]);
    }
    bool narrows =
        trial.after < GUARDED_GAP_SHARE && trial.after < (1 - test->fan->narrowing) * trial.before;
    bool clears = !trial.hit && !narrows;
    if (clears || !test->may_be_crossed) {
        return clears;
    }
    bool crossed = trial.coincides;
    for (int face = 0; face < count && !crossed; face++) {
        crossed = crosses_already(test, &faces[face]);
    }
    return crossed;
}
