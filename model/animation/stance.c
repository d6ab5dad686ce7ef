#include "model/animation/stance.h"

#include "base/math/eigen3.h"

static Vec3 centre_of(const Spot *spot, const Vec3 *points)
{
    Vec3 centre = {0};
    for (int point = 0; point < spot->shares.count; point++) {
        centre = vec3_add_scaled(centre, points[point], spot->shares.items[point]);
    }
    return centre;
}

/* Rows go by `points`, and columns by `rest`. */
static Mat3 covariance(const Spot *spot, const Vec3 *rest, const Vec3 *points, Vec3 centre)
{
    Vec3 rest_centre = centre_of(spot, rest);
    Mat3 sum = {0};
    for (int point = 0; point < spot->shares.count; point++) {
        Vec3 from = vec3_scale(vec3_sub(rest[point], rest_centre), spot->shares.items[point]);
        Vec3 to = vec3_sub(points[point], centre);
        sum.rows[0] = vec3_add_scaled(sum.rows[0], from, to.x);
        sum.rows[1] = vec3_add_scaled(sum.rows[1], from, to.y);
        sum.rows[2] = vec3_add_scaled(sum.rows[2], from, to.z);
    }
    return sum;
}

/* The twist about `up` of the rotation that fits best (Kabsch's). A fit in the level plane alone
 * would swing round as a body leans past the horizontal. */
static double heading_of(Mat3 covariance, Vec3 up)
{
    Sym3 squared = {0};
    for (int row = 0; row < 3; row++) {
        squared = sym3_add(squared, sym3_outer(covariance.rows[row], 1));
    }
    Eigen3 eigen = sym3_eigen(squared);
    Vec3 from[3] = {eigen.axes[0], eigen.axes[1], vec3_cross(eigen.axes[0], eigen.axes[1])};
    Vec3 to[3] = {vec3_unit(mat3_apply(covariance, from[0]))};
    to[1] = vec3_unit(vec3_across(mat3_apply(covariance, from[1]), to[0]));
    to[2] = vec3_cross(to[0], to[1]);
    double sine = 0;
    double cosine = 0;
    for (int axis = 0; axis < 3; axis++) {
        sine += vec3_dot(up, vec3_cross(from[axis], to[axis]));
        cosine += vec3_dot(vec3_across(from[axis], up), to[axis]);
    }
    return atan2(sine, cosine);
}

Stance stance_of(const Spot *spot, const Vec3 *rest, const Vec3 *points)
{
    Vec3 centre = centre_of(spot, points);
    double lowest = INFINITY;
    for (int point = 0; point < spot->shares.count; point++) {
        if (spot->shares.items[point] > 0) {
            lowest = smaller(vec3_dot(points[point], spot->up), lowest);
        }
    }
    return (Stance){vec3_add_scaled(vec3_across(centre, spot->up), spot->up, lowest),
                    heading_of(covariance(spot, rest, points, centre), spot->up)};
}

Pose spot_placing(const Spot *spot, const Vec3 *rest, const Vec3 *points)
{
    Stance own = stance_of(spot, rest, points);
    Mat3 turn = mat3_from_turn(vec3_scale(spot->up, spot->stance.heading - own.heading));
    return (Pose){turn, vec3_sub(spot->stance.foot, mat3_apply(turn, own.foot))};
}
