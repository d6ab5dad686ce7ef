/* The vectorised filter between two patches. In floats, and with margins that cover their rounding,
 * it lists the pairs that may come within a distance during a move. */
#pragma once

#include <stdalign.h>

#include "cloth/contact/geometry/closest.h"
#include "cloth/contact/search/vector/follow.h"

/* A pair of elements of two patches, "own" and "other". */
typedef uint16_t PairCode;

typedef enum PairRole {
    OTHER_POINT_OWN_FACE,
    OWN_POINT_OTHER_FACE,
    OTHER_EDGE_OWN_EDGE,
} PairRole;

enum {
    ELEMENT_BITS = 5,
    PAIR_CODE_BITS = 2 + 2 * ELEMENT_BITS,
    MOST_PAIR_CODES = 2 * PATCH_WIDTH * PATCH_WIDTH + PATCH_EDGES * PATCH_EDGES,
    SLAB_DIRECTIONS = 4,
};

static inline PairCode pair_code(PairRole role, int first, int second)
{
    return (PairCode)(((int)role << ELEMENT_BITS | first) << ELEMENT_BITS | second);
}
static inline PairRole pair_code_role(PairCode code)
{
    return (PairRole)(code >> 2 * ELEMENT_BITS);
}
static inline PairKind pair_code_kind(PairCode code)
{
    return pair_code_role(code) == OTHER_EDGE_OWN_EDGE ? PAIR_EDGE_EDGE : PAIR_POINT_FACE;
}
/* The element on side 0 or 1, in the order that the role names them. */
static inline int pair_code_element(PairCode code, int side)
{
    return code >> (side == 0 ? ELEMENT_BITS : 0) & ((1 << ELEMENT_BITS) - 1);
}

typedef struct MovingPatch {
    const Patch *patch;
    const PatchMove *move;
} MovingPatch;

/* Sixteen edges or faces, each inside a few slabs that keep their direction through the move. */
typedef struct Slabs {
    alignas(64) float directions[SLAB_DIRECTIONS][3][PATCH_WIDTH];
    float low[SLAB_DIRECTIONS][2][PATCH_WIDTH]; /* at each time */
    float high[SLAB_DIRECTIONS][2][PATCH_WIDTH];
    int corners[3][PATCH_WIDTH]; /* points of the object */
} Slabs;

/* What is worked out once for the own patch, whatever it is tested against. */
typedef struct CullPatch {
    MovingPatch moving;
    bool ready; /* the rest is; set it to false with a new `moving` */

    Slabs faces;
    Slabs edges[PATCH_EDGES / PATCH_WIDTH];
} CullPatch;

/* Writes, in rising order, the pairs that share no point and may come within `distance`, and
 * returns their number. `other` may be the own patch. */
typedef int CullFunction(CullPatch *own, const MovingPatch *other, double distance,
                         PairCode codes[MOST_PAIR_CODES]);
