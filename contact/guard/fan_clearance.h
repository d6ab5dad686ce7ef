/* Judges a moving fan against the still faces of one object. */
#pragma once

#include "contact/geometry/spacing.h"
#include "contact/geometry/surfaces.h"
#include "contact/guard/fan.h"

/* An operation may not narrow a pair to under this share of its gap. */
#define GUARDED_GAP_SHARE 0.5

typedef struct NearFace {
    int object;
    uint32_t points[3]; /* a cloth's Node slots, or a collider's points */
    Vec3 corners[3];
} NearFace;

typedef ARRAY(NearFace) NearFaceArray;

typedef struct FanTest {
    const Fan *fan;
    double thickness;
    bool may_be_crossed; /* whether the fan may cross these faces already */
    /* Both only where the faces are of the fan's own cloth; else the mesh is NULL. */
    const Mesh *mesh;
    Spacing spacing;
} FanTest;

/* Whether the fan neither sweeps through the faces nor ends too close to them, and closer than it
 * was. A fan that crosses them already is free to move. The fan's own faces must be left out. */
bool fan_clears(const FanTest *test, const NearFace *faces, int count);
