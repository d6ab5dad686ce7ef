#include "mesh/surface/polygon_split.h"

#include <string.h>

/* A fan's triangle is inverted when it faces backwards by more than this share of the polygon's
 * area, which is above rounding for corners in line. */
static const double INVERTED_SHARE = 1e-12;

void polygon_split_free(PolygonSplit *split)
{
    array_free(&split->faces, &split->ring);
}

static Vec3 fan_cross(const Vec3 *positions, const int *corners, int face)
{
    return triangle_cross(positions[corners[0]], positions[corners[face + 1]],
                          positions[corners[face + 2]]);
}

/* Along the normal, with twice the area as its length. */
static Vec3 polygon_cross(const Vec3 *positions, const int *corners, int size)
{
    Vec3 sum = {0};
    for (int face = 0; face < size - 2; face++) {
        sum = vec3_add(sum, fan_cross(positions, corners, face));
    }
    return sum;
}

static bool fan_inverts(const Vec3 *positions, const int *corners, int size, Vec3 cross)
{
    double least = -INVERTED_SHARE * vec3_length_squared(cross);
    for (int face = 0; face < size - 2; face++) {
        if (vec3_dot(fan_cross(positions, corners, face), cross) < least) {
            return true;
        }
    }
    return false;
}

static Status flatten(PolygonSplit *split, const Vec3 *positions, const int *corners, int size,
                      Vec3 normal)
{
    Vec3 off_normal = fabs(normal.x) < fabs(normal.y) ? vec3(1, 0, 0) : vec3(0, 1, 0);
    Vec3 across = vec3_unit(vec3_cross(off_normal, normal));
    Vec3 up = vec3_cross(normal, across);
    TRY(array_resize(&split->ring, size));
    for (int place = 0; place < size; place++) {
        Vec3 offset = vec3_sub(positions[corners[place]], positions[corners[0]]);
        Vec2 point = vec2(vec3_dot(offset, across), vec3_dot(offset, up));
        split->ring.items[place] = (RingCorner){.point = point, .place = place};
    }
    return STATUS_OK;
}

/* `index` may be one beyond either end. */
static RingCorner *ring_at(const PolygonSplit *split, int index)
{
    int count = split->ring.count;
    return &split->ring.items[index + (index < 0 ? count : 0) - (index >= count ? count : 0)];
}

/* Positive where the path a, b, c turns left. */
static double turn(Vec2 a, Vec2 b, Vec2 c)
{
    return vec2_cross(vec2_sub(b, a), vec2_sub(c, a));
}

static bool same_point(Vec2 a, Vec2 b)
{
    return a.x == b.x && a.y == b.y;
}

/* A corner on the ear's rim blocks it too, but not a copy of one of its own, as a bridge to a hole
 * has. */
static bool is_ear(const PolygonSplit *split, int index, double margin)
{
    Vec2 a = ring_at(split, index - 1)->point;
    Vec2 b = ring_at(split, index)->point;
    Vec2 c = ring_at(split, index + 1)->point;
    double area = turn(a, b, c);
    double rim = -INVERTED_SHARE * area;
    double least = margin * vec2_length(vec2_sub(c, a));
    for (int other = 0; area > least && other < split->ring.count; other++) {
        Vec2 point = split->ring.items[other].point;
        if (turn(c, a, point) >= rim - least && turn(a, b, point) >= rim &&
            turn(b, c, point) >= rim && !same_point(point, a) && !same_point(point, b) &&
            !same_point(point, c)) {
            return false;
        }
    }
    return area > least;
}

/* The ear with the shortest cut, for well-shaped faces. With no ear, the corner of least area. */
static int corner_to_clip(const PolygonSplit *split)
{
    int best = 0;
    double best_cost = INFINITY;
    for (int index = 0; index < split->ring.count; index++) {
        const RingCorner *corner = ring_at(split, index);
        bool best_is_ear = ring_at(split, best)->is_ear;
        if (best_is_ear && !corner->is_ear) {
            continue;
        }
        Vec2 before = ring_at(split, index - 1)->point;
        Vec2 after = ring_at(split, index + 1)->point;
        double cost = corner->is_ear ? vec2_length(vec2_sub(after, before))
                                     : fabs(turn(before, corner->point, after));
        if (cost < best_cost || corner->is_ear != best_is_ear) {
            best = index;
            best_cost = cost;
        }
    }
    return best;
}

Status polygon_clip_ears(PolygonSplit *split, double margin)
{
    for (int index = 0; index < split->ring.count; index++) {
        split->ring.items[index].is_ear = is_ear(split, index, margin);
    }
    while (split->ring.count >= 3) {
        int index = corner_to_clip(split);
        RingCorner *corner = ring_at(split, index);
        Triangle face = {
            {ring_at(split, index - 1)->place, corner->place, ring_at(split, index + 1)->place}};
        TRY(array_push(&split->faces, face));
        split->ring.count--;
        memmove(corner, corner + 1, (size_t)(split->ring.count - index) * sizeof *corner);
        int before = (index == 0 ? split->ring.count : index) - 1;
        int after = index == split->ring.count ? 0 : index;
        split->ring.items[before].is_ear = is_ear(split, before, margin);
        split->ring.items[after].is_ear = is_ear(split, after, margin);
    }
    return STATUS_OK;
}

Status polygon_split(PolygonSplit *split, const Vec3 *positions, const int *corners, int size)
{
    split->faces.count = 0;
    Vec3 cross = polygon_cross(positions, corners, size);
    if (fan_inverts(positions, corners, size, cross)) {
        TRY(flatten(split, positions, corners, size, vec3_unit(cross)));
        return polygon_clip_ears(split, 0);
    }
    for (int face = 0; face < size - 2; face++) {
        TRY(array_push(&split->faces, (Triangle){{0, face + 1, face + 2}}));
    }
    return STATUS_OK;
}
