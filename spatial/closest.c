/* After Ericson 2005, chapter 5, with cross products in place of determinants of dot products,
 * which lose half their digits on thin triangles and near-parallel segments. */
#include "spatial/closest.h"

/* The share of `along` at which it is nearest to `offset`. */
static inline double nearest_share(Vec3 offset, Vec3 along)
{
    return clamped(vec3_dot(offset, along) / vec3_length_squared(along), 0, 1); /* 0/0 gives 0 */
}

/* `between` runs from the second side to the first. Where they touch, `across` stands in. */
static inline void set_normal(Closest *closest, Vec3 between, Vec3 across)
{
    closest->distance = vec3_length(between);
    if (closest->distance > 0) {
        closest->normal = vec3_scale(between, 1 / closest->distance);
    } else {
        closest->normal = vec3_length_squared(across) > 0 ? vec3_unit(across) : vec3(0, 0, 1);
    }
}

static inline Closest point_face(const Vec3 points[4])
{
    const Vec3 *corners = points + 1;
    Vec3 sides[3];
    Vec3 offsets[3];
#pragma GCC unroll 3
    for (int corner = 0; corner < 3; corner++) {
        sides[corner] = vec3_sub(corners[(corner + 1) % 3], corners[corner]);
        offsets[corner] = vec3_sub(points[0], corners[corner]);
    }
    Vec3 across = vec3_cross(sides[2], sides[0]);
    double size = vec3_length_squared(across);
    bool flat = size <= PARALLEL_SINE_SQUARED * vec3_length_squared(sides[2]) *
                            vec3_length_squared(sides[0]);
    double inside[3];
    inside[0] = vec3_dot(across, vec3_cross(sides[0], offsets[0]));
    inside[2] = vec3_dot(across, vec3_cross(sides[2], offsets[0]));
    inside[1] = size - inside[0] - inside[2];

    if (!flat && smaller(inside[0], smaller(inside[1], inside[2])) >= 0) {
        double scale = -1 / size;
        Closest over = {.weights = {1, inside[1] * scale, inside[2] * scale, inside[0] * scale}};
        set_normal(&over, vec3_scale(across, -vec3_dot(across, offsets[0]) * scale), across);
        return over;
    }
    int nearest = 0;
    double nearest_at = 0;
    double least = INFINITY;
    Vec3 between = offsets[0];
#pragma GCC unroll 3
    for (int side = 0; side < 3; side++) {
        if (flat || inside[side] < 0) {
            double share = nearest_share(offsets[side], sides[side]);
            Vec3 off = vec3_add_scaled(offsets[side], sides[side], -share);
            if (vec3_length_squared(off) < least) {
                least = vec3_length_squared(off);
                between = off;
                nearest = side;
                nearest_at = share;
            }
        }
    }
    Closest beside = {.weights = {1}};
    beside.weights[1 + nearest] = nearest_at - 1;
    beside.weights[1 + (nearest + 1) % 3] = -nearest_at;
    set_normal(&beside, between, across);
    return beside;
}

static inline Closest edge_edge(const Vec3 points[4])
{
    Vec3 first = vec3_sub(points[1], points[0]);
    Vec3 second = vec3_sub(points[3], points[2]);
    Vec3 offset = vec3_sub(points[2], points[0]);
    Vec3 across = vec3_cross(first, second);
    double size = vec3_length_squared(across);
    double on_first = 0;
    if (size > PARALLEL_SINE_SQUARED * vec3_length_squared(first) * vec3_length_squared(second)) {
        on_first = clamped(vec3_dot(vec3_cross(offset, second), across) / size, 0, 1);
    } else {
        /* The middle of their overlap, which rounding cannot send from one end to the other. */
        on_first = nearest_share(offset, first) + nearest_share(vec3_add(offset, second), first);
        on_first /= 2;
    }
    double on_second = nearest_share(vec3_sub(vec3_scale(first, on_first), offset), second);
    Vec3 reached = vec3_add_scaled(offset, second, on_second);
    if (on_second == 0 || on_second == 1) {
        on_first = nearest_share(reached, first);
    }
    Closest closest = {.weights = {1 - on_first, on_first, on_second - 1, -on_second}};
    set_normal(&closest, vec3_sub(vec3_scale(first, on_first), reached), across);
    return closest;
}

Closest pair_closest(PairKind kind, const Vec3 points[4])
{
    return kind == PAIR_POINT_FACE ? point_face(points) : edge_edge(points);
}

bool segment_pierces(const Vec3 ends[2], const Vec3 corners[3], Vec3 *place)
{
    /* Heights under this share of the segment's length are rounding. */
    const double in_plane = 1e-9;
    Vec3 across = triangle_cross(corners[0], corners[1], corners[2]);
    double start = vec3_dot(across, vec3_sub(ends[0], corners[0]));
    double end = vec3_dot(across, vec3_sub(ends[1], corners[0]));
    Vec3 along = vec3_sub(ends[1], ends[0]);
    double noise = square(in_plane) * vec3_length_squared(across) * vec3_length_squared(along);
    if (start * end > 0 || square(start - end) <= noise) {
        return false;
    }
    double share = start / (start - end);
    for (int corner = 0; corner < 3; corner++) {
        Vec3 offset = vec3_add_scaled(vec3_sub(ends[0], corners[corner]), along, share);
        Vec3 side = vec3_sub(corners[(corner + 1) % 3], corners[corner]);
        if (vec3_dot(across, vec3_cross(side, offset)) < 0) {
            return false;
        }
    }
    *place = vec3_add_scaled(ends[0], along, share);
    return true;
}
