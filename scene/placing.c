#include "scene/placing.h"

Vec3 place_point(const Placing *placing, Vec3 point)
{
    Vec3 scale = placing->scale;
    return pose_apply(&placing->pose,
                      vec3(point.x * scale.x, point.y * scale.y, point.z * scale.z));
}

Vec3 place_normal(const Placing *placing, Vec3 normal)
{
    Vec3 scale = placing->scale;
    Vec3 scaled = vec3(normal.x * scale.x, normal.y * scale.y, normal.z * scale.z);
    return vec3_unit(mat3_apply(placing->pose.turn, scaled));
}

Affine placing_affine(const Placing *placing)
{
    Vec3 scale = placing->scale;
    Affine scaling = {.linear = {{{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}}}};
    return affine_compose(&(Affine){placing->pose.turn, placing->pose.shift}, &scaling);
}

bool placing_mirrors(const Placing *placing)
{
    return placing->scale.x * placing->scale.y * placing->scale.z < 0;
}
