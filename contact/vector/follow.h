/* Follows a patch from one search to the next, in floats. */
#pragma once

#include "contact/geometry/patch.h"
#include "spatial/box_block.h"

/* By time, axis and place; from some origin at that time. */
typedef struct PatchPoints {
    float at[2][3][PATCH_WIDTH];
} PatchPoints;

/* Where a patch is at the start and at the end of the move. */
typedef struct PatchMove {
    PatchPoints points;
    Vec3 origins[2]; /* its first point */
    Bounds bounds[2];
    float size; /* m: no coordinate of its points is larger */
} PatchMove;

/* Boxes around how a patch's points differ from those of the last search, at each end of the move.
 * Every link reads two of these in every search, so they are kept small, and apart. */
typedef struct PatchChange {
    BoxQuad middles[2]; /* the fourth is zero */
    BoxQuad radii[2];   /* rounded outwards */
} PatchChange;

/* Replaces `move` with where `points`, those of the patch's object at each time, put it. False if
 * any is not finite, or too far off to be a position. */
typedef bool FollowFunction(const Patch *patch, const Vec3 *const points[2], PatchMove *move,
                            PatchChange *change);
