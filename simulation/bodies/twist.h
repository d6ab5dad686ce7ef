/* Small rigid motions, and the stiffness between them. */
#pragma once

#include "base/math/mat3.h"

/* A rigid motion or its rate: a point at arm r has linear + angular x r. Also a force and torque.
 */
typedef struct Twist {
    Vec3 linear;
    Vec3 angular;
} Twist;

static inline Twist twist_add_scaled(Twist a, Twist b, double factor)
{
    return (Twist){vec3_add_scaled(a.linear, b.linear, factor),
                   vec3_add_scaled(a.angular, b.angular, factor)};
}

static inline double twist_dot(Twist a, Twist b)
{
    return vec3_dot(a.linear, b.linear) + vec3_dot(a.angular, b.angular);
}

static inline Vec3 twist_at(Twist twist, Vec3 arm)
{
    return vec3_add(twist.linear, vec3_cross(twist.angular, arm));
}

static inline Twist wrench_of(Vec3 force, Vec3 arm)
{
    return (Twist){force, vec3_cross(arm, force)};
}

/* The moments of weighted points. Start from zero. */
typedef struct Cloud {
    double weight;
    Vec3 first;
    Sym3 second;
} Cloud;

static inline void cloud_add(Cloud *cloud, double weight, Vec3 point)
{
    cloud->weight += weight;
    cloud->first = vec3_add_scaled(cloud->first, point, weight);
    cloud->second = sym3_add(cloud->second, sym3_outer(point, weight));
}

/* The inertia tensor that goes with a second moment. */
static inline Sym3 inertia_of(Sym3 second)
{
    return sym3_add(sym3_isotropic(sym3_trace(second)), sym3_scale(second, -1));
}

/* A 6x6 matrix, by columns: the wrench for each unit twist, the three linear ones first. */
typedef struct RigidBlock {
    Twist columns[6];
} RigidBlock;

Twist rigid_block_apply(const RigidBlock *block, Twist twist);
Twist rigid_block_apply_transposed(const RigidBlock *block, Twist twist);

/* Adds factor a b^T. */
static inline void rigid_block_add_outer(RigidBlock *block, Twist a, Twist b, double factor)
{
    double parts[6] = {b.linear.x, b.linear.y, b.linear.z, b.angular.x, b.angular.y, b.angular.z};
    for (int column = 0; column < 6; column++) {
        block->columns[column] =
            twist_add_scaled(block->columns[column], a, factor * parts[column]);
    }
}

/* Adds springs that hold each point of the cloud as stiffly as its weight. */
void rigid_block_add_cloud(RigidBlock *block, const Cloud *cloud);

/* Inverts a positive semi-definite block within the span of up to six twists. */
RigidBlock rigid_block_inverse(const RigidBlock *block, const Twist *span, int count);
