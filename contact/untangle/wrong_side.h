/* Decides which way two crossed sheets part. A contour has four sides, two in each sheet. They are
 * flooded together, and the first to run dry is the one that has gone through (after Baraff, Witkin
 * and Kass 2003). Unlike a contour's length, this also decides one that ends on a hem. */
#pragma once

#include "contact/untangle/contours.h"

enum {
    CONTOUR_SIDES = 4
};

/* Side 2 s + f is the part of sheet s that lies in front of the other sheet if f is 1, or else
 * behind it. */
static inline int side_sheet(int side)
{
    return side / 2;
}

static inline double side_sign(int side)
{
    return side % 2 ? 1 : -1;
}

typedef struct WrongSide {
    int side;
    double depth; /* m: how far through it is */
    double reach; /* m: that, and some of its width; it falls as the sheets part */
} WrongSide;

typedef struct FloodedPoint {
    int point;
    int source; /* the contour's point that it was reached from */
} FloodedPoint;

/* Scratch. A zeroed one is ready. */
typedef struct SideFlood {
    ARRAY(FloodedPoint) queues[CONTOUR_SIDES];
    IntArray claims[2]; /* by sheet and point: the last flood that reached it */
    KeyedArray seeds;
    int number;
} SideFlood;

void side_flood_free(SideFlood *flood);

/* `allowed` has a bit for each side that may be the wrong one, and is not 0. */
Status wrong_side_find(SideFlood *flood, const Surfaces *surfaces, const Contour *contour,
                       const Vec3 *points, unsigned allowed, WrongSide *wrong);
