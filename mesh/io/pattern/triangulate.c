/* Checks that an outline is a simple polygon, and clips its ears. */
#include "mesh/io/pattern/triangulate.h"

#include "mesh/surface/polygon_split.h"
#include "mesh/surface/polygons.h"

/* Of its length. An outline that comes this near to itself touches, but for rounding. */
static const double LEAST_CLEARANCE = 1e-8;
/* Of its length. Samples of a straight edge are in line to within this, and make no face. */
static const double IN_LINE = 1e-12;

double outline_area(const Vec2 *points, int count)
{
    double twice = 0;
    for (int index = 2; index < count; index++) {
        twice +=
            vec2_cross(vec2_sub(points[index - 1], points[0]), vec2_sub(points[index], points[0]));
    }
    return twice / 2;
}

static Status check_outline(const Vec2Array *outline, Error *error)
{
    if (outline->count < 3 || outline->count > MAX_POLYGON_CORNERS) {
        return FAIL(error, STATUS_BAD_INPUT, "its outline comes to %d corners; it needs 3 to %d",
                    outline->count, MAX_POLYGON_CORNERS);
    }
    for (int index = 0; index < outline->count; index++) {
        Vec2 point = outline->items[index];
        if (vec2_length(vec2_sub(outline->items[(index + 1) % outline->count], point)) == 0) {
            return FAIL(error, STATUS_BAD_INPUT,
                        "has an edge of no length, at (%.4g, %.4g) m in the panel", point.x,
                        point.y);
        }
    }
    return STATUS_OK;
}

/* Whether the boxes round two segments are more than `gap` apart. */
static bool are_apart(const Vec2 a[2], const Vec2 b[2], double gap)
{
    return smaller(a[0].x, a[1].x) - larger(b[0].x, b[1].x) > gap ||
           smaller(b[0].x, b[1].x) - larger(a[0].x, a[1].x) > gap ||
           smaller(a[0].y, a[1].y) - larger(b[0].y, b[1].y) > gap ||
           smaller(b[0].y, b[1].y) - larger(a[0].y, a[1].y) > gap;
}

/* Positive if the point is to the left of the segment. */
static double side_of(const Vec2 ends[2], Vec2 point)
{
    return vec2_cross(vec2_sub(ends[1], ends[0]), vec2_sub(point, ends[0]));
}

static double distance_to_segment(Vec2 point, const Vec2 ends[2])
{
    Vec2 along = vec2_sub(ends[1], ends[0]);
    Vec2 offset = vec2_sub(point, ends[0]);
    double share = clamped(vec2_dot(offset, along) / vec2_dot(along, along), 0, 1);
    return vec2_length(vec2_sub(offset, vec2_scale(along, share)));
}

bool segments_cross(const Vec2 a[2], const Vec2 b[2], Vec2 *place)
{
    double start = side_of(b, a[0]);
    double end = side_of(b, a[1]);
    if (start * end >= 0 || side_of(a, b[0]) * side_of(a, b[1]) >= 0) {
        return false;
    }
    *place = vec2_add(a[0], vec2_scale(vec2_sub(a[1], a[0]), start / (start - end)));
    return true;
}

/* Tries each corner, and the segment that leaves it, against every segment not at that corner. */
static bool find_self_contact(const Vec2Array *outline, double clearance, Vec2 *place)
{
    const Vec2 *points = outline->items;
    for (int corner = 0; corner < outline->count; corner++) {
        int next = (corner + 1) % outline->count;
        Vec2 leaving[2] = {points[corner], points[next]};
        for (int start = outline->count - 1, end = 0; end < outline->count; start = end++) {
            Vec2 other[2] = {points[start], points[end]};
            if (start == corner || end == corner || are_apart(leaving, other, clearance)) {
                continue;
            }
            *place = points[corner];
            if (distance_to_segment(*place, other) <= clearance ||
                (start != next && segments_cross(leaving, other, place))) {
                return true;
            }
        }
    }
    return false;
}

static double outline_length(const Vec2Array *outline)
{
    double length = 0;
    for (int start = outline->count - 1, end = 0; end < outline->count; start = end++) {
        length += vec2_length(vec2_sub(outline->items[end], outline->items[start]));
    }
    return length;
}

static Status clip_outline(Flat *flat, double in_line)
{
    SCOPED(polygon_split_free) PolygonSplit split = {0};
    int count = flat->points.count;
    bool is_anticlockwise = outline_area(flat->points.items, count) > 0;
    for (int index = 0; index < count; index++) {
        int place = is_anticlockwise ? index : count - 1 - index;
        RingCorner corner = {.point = flat->points.items[place], .place = place};
        TRY(array_push(&split.ring, corner));
    }
    TRY(polygon_clip_ears(&split, in_line));
    return array_copy(&flat->faces, &split.faces);
}

Status flat_triangulate(Flat *flat, Error *error)
{
    TRY(check_outline(&flat->points, error));
    double length = outline_length(&flat->points);
    Vec2 place;
    if (find_self_contact(&flat->points, LEAST_CLEARANCE * length, &place)) {
        return FAIL(error, STATUS_BAD_INPUT,
                    "its outline crosses or touches itself, at (%.4g, %.4g) m in the panel",
                    place.x, place.y);
    }
    return clip_outline(flat, IN_LINE * length);
}
