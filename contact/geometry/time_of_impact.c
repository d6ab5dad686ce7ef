/* Conservative advancement (Mirtich 1996) along the separating normal. Along a fixed direction
 * each point moves linearly, so the time at which the slab between the sides narrows to the floor
 * is exact, and a pair that slides is cleared in one test however far it goes. */
#include "contact/geometry/time_of_impact.h"

enum {
    /* Advances within the gap before a pair that keeps turning is stopped where it is. */
    MOST_CLOSE_ADVANCES = 200,
    /* Those outside it gain at least 0.9 gaps each, so this is never reached by a sane move. */
    MOST_ADVANCES = 100000,
};

/* A pair has arrived within this share of its floor, or of its room above the floor. */
static const double ARRIVAL = 0.25;
/* The share of its distance that a pair which may only part can lose to rounding. */
static const double KEPT_WITHIN = 1e-6;

double pair_floor(double gap, double distance)
{
    double usual = clamped(distance / 2, LEAST_SHARE * gap, FLOOR_SHARE * gap);
    return smaller(usual, distance * (1 - KEPT_WITHIN));
}

double share_short_of(double free, double reached)
{
    return smaller(free + 0.98 * (reached - free), 1 - 1e-9);
}

/* Relative to the first point, so that distance from the origin costs no digits. */
static void place_pair(const Vec3 from[4], const Vec3 to[4], double share, Vec3 points[4])
{
    for (int point = 0; point < 4; point++) {
        points[point] =
            vec3_lerp(vec3_sub(from[point], from[0]), vec3_sub(to[point], to[0]), share);
    }
}

/* The share of the way to `to` at which the slab is `floor` wide; infinite if it never is. */
static double share_to_floor(PairKind kind, const Vec3 now[4], const Vec3 to[4], Vec3 normal,
                             double floor)
{
    double share = INFINITY;
    for (int near = 0; near < (int)kind; near++) {
        for (int far = (int)kind; far < 4; far++) {
            double end = vec3_dot(normal, vec3_sub(to[near], to[far]));
            if (end < floor) {
                double start = vec3_dot(normal, vec3_sub(now[near], now[far]));
                share = smaller(share, start > floor ? (start - floor) / (start - end) : 0);
            }
        }
    }
    return share;
}

double pair_time_of_impact(PairKind kind, const Vec3 from[4], const Vec3 to[4], double gap,
                           Closest *stop)
{
    Vec3 now[4];
    place_pair(from, to, 0, now);
    *stop = pair_closest(kind, now);
    if (!(stop->distance > 0)) {
        return 0;
    }
    double floor = pair_floor(gap, stop->distance);
    double arrived = floor + ARRIVAL * smaller(floor, stop->distance - floor);
    double free = 0;
    double reached = 0;
    int close_advances = 0;
    for (int advance = 0; advance < MOST_ADVANCES; advance++) {
        double share = share_to_floor(kind, now, to, stop->normal, floor);
        if (share == INFINITY) {
            return 1;
        }
        if (share == 0) {
            break;
        }
        free = reached;
        reached += share * (1 - reached);
        place_pair(from, to, reached, now);
        *stop = pair_closest(kind, now);
        close_advances += stop->distance < gap;
        if (stop->distance < arrived || close_advances == MOST_CLOSE_ADVANCES) {
            break;
        }
    }
    free = share_short_of(free, reached);
    place_pair(from, to, free, now);
    *stop = pair_closest(kind, now);
    return free;
}
