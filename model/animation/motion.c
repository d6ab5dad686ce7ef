#include "model/animation/motion.h"

#include "base/math/affine.h"

static MotionKey key_at(const Motion *motion, double time)
{
    if (motion->keys.count == 0) {
        return (MotionKey){.time = time};
    }
    const MotionKey *keys = motion->keys.items;
    int next = 0;
    while (next < motion->keys.count && keys[next].time <= time) {
        next++;
    }
    if (next == 0 || next == motion->keys.count) {
        return keys[int_max(next - 1, 0)];
    }
    const MotionKey *before = &keys[next - 1];
    double fraction = (time - before->time) / (keys[next].time - before->time);
    return (MotionKey){time, vec3_lerp(before->translate, keys[next].translate, fraction),
                       vec3_lerp(before->rotate, keys[next].rotate, fraction)};
}

Pose motion_pose(const Motion *motion, double time)
{
    MotionKey key = key_at(motion, time);
    Mat3 turn = mat3_from_euler_degrees(key.rotate);
    Vec3 about_pivot = vec3_sub(motion->pivot, mat3_apply(turn, motion->pivot));
    return (Pose){turn, vec3_add(about_pivot, key.translate)};
}

Pose pose_inverse(Pose pose)
{
    const Vec3 *rows = pose.turn.rows;
    Mat3 back = {{{rows[0].x, rows[1].x, rows[2].x},
                  {rows[0].y, rows[1].y, rows[2].y},
                  {rows[0].z, rows[1].z, rows[2].z}}};
    return (Pose){back, vec3_scale(mat3_apply(back, pose.shift), -1)};
}

Pose pose_compose(Pose outer, Pose inner)
{
    Affine both =
        affine_compose(&(Affine){outer.turn, outer.shift}, &(Affine){inner.turn, inner.shift});
    return (Pose){both.linear, both.shift};
}
