/* The force law's tables, in the tiles of nodes/layout.h. The host and the kernels both read this.
 */
#pragma once

#include "gpu/kernels/nodes/layout.h"

/* What the law is given of a pair, in metres and newtons. */
enum {
    PAIR_NORMAL = 0, /* 3 */
    PAIR_SLIDE = 3,  /* 3: its relative motion over the step */
    PAIR_GAP = 6,
    PAIR_START = 7,       /* its separation as the step starts */
    PAIR_DISTANCE = 8,    /* and as it ends */
    PAIR_MOBILITY = 9,    /* how far a force parts it against inertia alone; 0 if it cannot */
    PAIR_UNIT_FORCE = 10, /* its push when half of the barrier's travel is used */
    PAIR_STIFFEST = 11,   /* a cap that keeps the linear solve quick; it changes no answer */
    PAIR_FRICTION = 12,
    PAIR_MULTIPLIER = 13, /* 4: the last one, as below; its push is negative if there was none */
    PAIR_FIELDS = 17
};

/* A pair's force near its present state. The force on its positive side, after that side moves by m
 * from the other, is (push - stiffness normal . m) normal - drag - drag_stiffness m. */
enum {
    /* 4: the estimate of its push, and its friction over the Coulomb limit, at most 1 long */
    CONSTRAINT_MULTIPLIER = 0,
    CONSTRAINT_NORMAL = 4, /* 3 */
    CONSTRAINT_PUSH = 7,
    CONSTRAINT_STIFFNESS = 8,       /* 0 if it does not push, as is all but the normal then */
    CONSTRAINT_DRAG = 9,            /* 3 */
    CONSTRAINT_DRAG_STIFFNESS = 12, /* 6: xx, yy, zz, xy, xz, yz */
    CONSTRAINT_DRAG_LIMIT = 18,
    CONSTRAINT_SLIDES = 19, /* 1 or 0 */
    CONSTRAINT_UNIT_FORCE = 20,
    CONSTRAINT_FIELDS = 21
};
