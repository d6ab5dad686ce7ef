/* Keyed rigid motion, for pins and colliders. */
#pragma once

#include "base/array.h"
#include "base/math/mat3.h"

typedef struct MotionKey {
    double time; /* s */
    Vec3 translate;
    Vec3 rotate; /* degrees about fixed x, then y, then z */
} MotionKey;

/* Without keys, nothing moves. */
typedef struct Motion {
    ARRAY(MotionKey) keys; /* by rising time */
    Vec3 pivot;
} Motion;

typedef struct Pose {
    Mat3 turn;
    Vec3 shift;
} Pose;

/* Each number is interpolated linearly between keys, and held outside them. */
Pose motion_pose(const Motion *motion, double time);

static inline Vec3 pose_apply(const Pose *pose, Vec3 point)
{
    return vec3_add(mat3_apply(pose->turn, point), pose->shift);
}

Pose pose_inverse(Pose pose);
/* `inner`, then `outer`. */
Pose pose_compose(Pose outer, Pose inner);
