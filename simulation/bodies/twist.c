#include "simulation/bodies/twist.h"

/* A twist that keeps less than this share of its stiffness is a sum of the earlier ones. */
static const double DEPENDENT = 1e-12;

Twist rigid_block_apply(const RigidBlock *block, Twist twist)
{
    double parts[6] = {twist.linear.x,  twist.linear.y,  twist.linear.z,
                       twist.angular.x, twist.angular.y, twist.angular.z};
    Twist sum = {0};
#pragma GCC unroll 6
    for (int column = 0; column < 6; column++) {
        sum = twist_add_scaled(sum, block->columns[column], parts[column]);
    }
    return sum;
}

Twist rigid_block_apply_transposed(const RigidBlock *block, Twist twist)
{
    const Twist *own = block->columns;
    return (Twist){{twist_dot(own[0], twist), twist_dot(own[1], twist), twist_dot(own[2], twist)},
                   {twist_dot(own[3], twist), twist_dot(own[4], twist), twist_dot(own[5], twist)}};
}

void rigid_block_add_cloud(RigidBlock *block, const Cloud *cloud)
{
    Sym3 inertia = inertia_of(cloud->second);
    for (int axis = 0; axis < 3; axis++) {
        Vec3 unit = vec3(axis == 0, axis == 1, axis == 2);
        Twist moved = {vec3_scale(unit, cloud->weight), vec3_cross(cloud->first, unit)};
        Twist turned = {vec3_cross(unit, cloud->first), sym3_apply(inertia, unit)};
        block->columns[axis] = twist_add_scaled(block->columns[axis], moved, 1);
        block->columns[3 + axis] = twist_add_scaled(block->columns[3 + axis], turned, 1);
    }
}

/* Gram and Schmidt's process, in the block's own inner product. */
RigidBlock rigid_block_inverse(const RigidBlock *block, const Twist *span, int count)
{
    RigidBlock inverse = {0};
    for (int index = 0; index < count; index++) {
        Twist wrench = rigid_block_apply(block, span[index]);
        Twist rest = twist_add_scaled(span[index], rigid_block_apply(&inverse, wrench), -1);
        double stiffness = twist_dot(rest, rigid_block_apply(block, rest));
        if (stiffness > DEPENDENT * twist_dot(span[index], wrench)) {
            rigid_block_add_outer(&inverse, rest, rest, 1 / stiffness);
        }
    }
    return inverse;
}
