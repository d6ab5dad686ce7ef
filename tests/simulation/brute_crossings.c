#include "tests/simulation/brute_crossings.h"

#include "tests/support/check.h"

static double volume(Vec3 a, Vec3 b, Vec3 c, Vec3 d)
{
    return vec3_dot(triangle_cross(a, b, c), vec3_sub(d, a));
}

static bool pierces(Vec3 start, Vec3 end, Vec3 a, Vec3 b, Vec3 c)
{
    /* Ends within this many metres of the face's plane are in it, where signs mean nothing. */
    const double in_plane = 1e-11;
    double noise = in_plane * vec3_length(triangle_cross(a, b, c));
    double before = volume(a, b, c, start);
    double after = volume(a, b, c, end);
    if (smaller(before, after) >= -noise || larger(before, after) <= noise) {
        return false;
    }
    double turns[3] = {volume(start, end, a, b), volume(start, end, b, c),
                       volume(start, end, c, a)};
    return smaller(turns[0], smaller(turns[1], turns[2])) >= 0 ||
           larger(turns[0], larger(turns[1], turns[2])) <= 0;
}

static bool apart(double start, double end, double low, double high)
{
    return larger(start, end) < low || smaller(start, end) > high;
}

typedef struct Box {
    Vec3 low, high;
} Box;

static Box box_of(const Vec3 *points, const Triangle *face)
{
    Vec3 a = points[face->corners[0]];
    Vec3 b = points[face->corners[1]];
    Vec3 c = points[face->corners[2]];
    return (Box){vec3_min(a, vec3_min(b, c)), vec3_max(a, vec3_max(b, c))};
}

/* Whether the box that two points span misses another. */
static inline bool misses(const Vec3 *start, const Vec3 *end, const Box *box)
{
    return apart(start->x, end->x, box->low.x, box->high.x) ||
           apart(start->y, end->y, box->low.y, box->high.y) ||
           apart(start->z, end->z, box->low.z, box->high.z);
}

static int sides_through(const Vec3 *edge_points, const Triangle *edged, const Vec3 *face_points,
                         const Triangle *faced, const Box *box)
{
    const int *corners = faced->corners;
    int count = 0;
    for (int side = 0; side < 3; side++) {
        int from = edged->corners[side];
        int to = edged->corners[(side + 1) % 3];
        bool shares = false;
        for (int corner = 0; edge_points == face_points && corner < 3; corner++) {
            shares = shares || corners[corner] == from || corners[corner] == to;
        }
        count += !shares && !misses(&edge_points[from], &edge_points[to], box) &&
                 pierces(edge_points[from], edge_points[to], face_points[corners[0]],
                         face_points[corners[1]], face_points[corners[2]]);
    }
    return count;
}

static int count_crossings(const Vec3 *edge_points, const TriangleArray *edged,
                           const Vec3 *face_points, const TriangleArray *faced)
{
    ARRAY(Box) boxes = {0};
    for (int face = 0; face < faced->count; face++) {
        assert_ok(array_push(&boxes, box_of(face_points, &faced->items[face])));
    }
    int count = 0;
    for (int own = 0; own < edged->count; own++) {
        Box around = box_of(edge_points, &edged->items[own]);
        for (int other = 0; other < boxes.count; other++) {
            if (!misses(&around.low, &around.high, &boxes.items[other])) {
                count += sides_through(edge_points, &edged->items[own], face_points,
                                       &faced->items[other], &boxes.items[other]);
            }
        }
    }
    array_free(&boxes);
    return count;
}

int brute_crossings_between(const Vec3 *points, const TriangleArray *edged,
                            const TriangleArray *faced)
{
    return count_crossings(points, edged, points, faced);
}

int brute_self_crossings(const Surface *surface)
{
    return brute_crossings_between(surface->positions.items, &surface->faces, &surface->faces);
}

int brute_crossings(const Surface *surface, const Surface *other)
{
    const Vec3 *own_points = surface->positions.items;
    const Vec3 *other_points = other->positions.items;
    return count_crossings(own_points, &surface->faces, other_points, &other->faces) +
           count_crossings(other_points, &other->faces, own_points, &surface->faces);
}
