/* The vectorised filter between two patches. In floats, and with margins that cover their rounding,
 * it lists the pairs that may come within a distance during a move. */
#pragma once

#include <stdalign.h>

#include "contact/geometry/pair_code.h"
#include "contact/vector/follow.h"

enum {
    SLAB_DIRECTIONS = 4
};

typedef struct MovingPatch {
    const Patch *patch;
    const PatchMove *move;
} MovingPatch;

/* Sixteen edges or faces, each inside a few slabs that keep their direction through the move. */
typedef struct Slabs {
    alignas(64) float directions[SLAB_DIRECTIONS][3][PATCH_WIDTH];
    float middles[SLAB_DIRECTIONS][2][PATCH_WIDTH]; /* at each time */
    float radii[SLAB_DIRECTIONS][PATCH_WIDTH];
    int corners[3][PATCH_WIDTH]; /* points of the object */
} Slabs;

/* What is worked out once for the own patch, whatever it is tested against. */
typedef struct CullPatch {
    MovingPatch moving;
    bool ready; /* the rest is; set it to false with a new `moving` */

    Slabs faces;
    Slabs edges[PATCH_EDGES / PATCH_WIDTH];
} CullPatch;

/* m: a distance of over `enough` that all of one patch keeps from all of the other throughout the
 * move; or 0 if none is found at a fraction of a CullFunction's cost. */
typedef double ApartFunction(const PatchMove *own, const PatchMove *other, double enough);

/* Writes, in rising order, the pairs that share no point and may come within `distance`, and
 * returns their number. `other` may be the own patch. */
typedef int CullFunction(CullPatch *own, const MovingPatch *other, double distance,
                         PairCode codes[MOST_PAIR_CODES]);
