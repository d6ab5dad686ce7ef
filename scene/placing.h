/* An item's `transform`. */
#pragma once

#include "base/math/affine.h"
#include "model/animation/motion.h"

typedef struct Placing {
    Vec3 scale;
    Pose pose;
} Placing;

Vec3 place_point(const Placing *placing, Vec3 point);
/* A plane's normal is placed as an arrow from its point would be, and is of unit length. */
Vec3 place_normal(const Placing *placing, Vec3 normal);
Affine placing_affine(const Placing *placing);
bool placing_mirrors(const Placing *placing);
