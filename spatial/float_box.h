/* Boxes in floats, from an origin near them. */
#pragma once

#include <float.h>

#include "spatial/bounds.h"

typedef struct FloatBox {
    float low[3];
    float high[3];
} FloatBox;

/* Rounds outwards, so boxes that overlap still do. */
static inline FloatBox float_box_around(Bounds bounds, Vec3 origin)
{
    Vec3 low = vec3_sub(bounds.low, origin);
    Vec3 high = vec3_sub(bounds.high, origin);
    FloatBox box = {{(float)low.x, (float)low.y, (float)low.z},
                    {(float)high.x, (float)high.y, (float)high.z}};
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] -= fabsf(box.low[axis]) * FLT_EPSILON;
        box.high[axis] += fabsf(box.high[axis]) * FLT_EPSILON;
    }
    return box;
}

static inline FloatBox float_boxes_joined(FloatBox a, FloatBox b)
{
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        a.low[axis] = b.low[axis] < a.low[axis] ? b.low[axis] : a.low[axis];
        a.high[axis] = b.high[axis] > a.high[axis] ? b.high[axis] : a.high[axis];
    }
    return a;
}

static inline bool float_boxes_overlap(const FloatBox *a, const FloatBox *b)
{
    int apart = 0;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        apart |= (a->low[axis] > b->high[axis]) | (b->low[axis] > a->high[axis]);
    }
    return !apart;
}

/* The longest side. */
static inline float float_box_size(const FloatBox *box)
{
    float size = 0;
    for (int axis = 0; axis < 3; axis++) {
        float side = box->high[axis] - box->low[axis];
        size = side > size ? side : size;
    }
    return size;
}
