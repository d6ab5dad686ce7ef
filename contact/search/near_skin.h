/* The patches of moving colliders that are near anything soft. The search follows no others, so a
 * character's head and feet cost next to nothing under a shirt. */
#pragma once

#include "contact/search/narrow.h"

/* A zeroed NearSkin is empty. */
typedef struct NearSkin {
    /* Those of the reach that a run of points is outside all through the move. A collider's runs
     * begin at the number of its first point. */
    ByteArray sides;
    ByteArray is_near; /* for each patch that was asked about */
} NearSkin;

void near_skin_free(NearSkin *skin);

/* Appends those of `patches` that may enter `reach`, which is given at each end of the move. A
 * plane always may. */
Status near_skin_find(NearSkin *skin, Pool *pool, const SweptPoints *move, const Bounds reach[2],
                      const int *patches, int count, IntArray *near);
