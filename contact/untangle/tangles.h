/* All that is on the wrong side of something, and the pulls that would bring it back. */
#pragma once

#include "contact/untangle/buried.h"
#include "contact/untangle/wrong_side.h"

/* What the pulls along a contour come to. */
typedef struct Parting {
    int objects[2];
    Bounds bounds;
    Vec3 way;     /* that the first object goes: the mean of unit vectors */
    double depth; /* m: how far */
} Parting;

/* A zeroed Tangles has none. */
typedef struct Tangles {
    Exemptions exemptions;
    Buried buried;
    /* Each is a contact whose first side should go along its normal. Its distance is negative, by
     * how far that side is through. */
    ContactArray pulls;
    ARRAY(Parting) partings;
    double extent; /* m: a sum of depths and widths, which falls as they come undone */
    Contours contours;
    SideFlood flood;
} Tangles;

void tangles_free(Tangles *tangles);
void tangles_clear(Tangles *tangles);

static inline bool tangles_exist(const Tangles *tangles)
{
    return tangles->exemptions.pairs.count > 0 || tangles->buried.nodes.count > 0;
}

/* Replaces them with those at `points`. The other arguments are as for exemptions_find. */
Status tangles_find(Tangles *tangles, PairSearch *search, const Vec3 *points, FindMode mode,
                    CrossingArray *crossings);

/* Whether contact leaves this pair alone, in a move that starts at `from`. */
bool tangles_exempt(const Tangles *tangles, const Surfaces *surfaces, const Vec3 *from,
                    const Contact *contact);

/* Makes the present pulls this many times as strong, and take their pairs that many gaps apart. */
void tangles_insist(Tangles *tangles, double factor);
