#include "cloth/assembly/easing.h"

#include <string.h>

#include "cloth/assembly/openings.h"
#include "cloth/assembly/relaxing.h"

/* The slope that drives it is slight, so there is next to no damping. */
static const Handling EASING = {.momentum = 0.995, .starch = 0.5, .more_pull = MOST_MORE_PULL};
/* A spring is tight if it lies on a form at this stretch. A toile is, if this share of them are. */
static const double TIGHT_STRETCH = 1.1;
static const double TIGHT_SHARE = 0.01;
/* Cloth is loose if it is this far from the forms. */
static const double LOOSE_SPACINGS = 2;

enum {
    MOST_ROUNDS = 40
};

static double tight_share(const Toile *toile)
{
    const Vec3 *points = toile->points.items;
    int tight = 0;
    for (int index = 0; index < toile->springs.count; index++) {
        const Spring *spring = &toile->springs.items[index];
        tight += vec3_distance(points[spring->ends[0]], points[spring->ends[1]]) >
                     TIGHT_STRETCH * spring->rest &&
                 toile_touches(toile, spring->ends[0]);
    }
    return (double)tight / int_max(toile->springs.count, 1);
}

/* Without weight, a full skirt would flap and wrap round itself. */
static bool is_full(const Toile *toile)
{
    int loose = 0;
    for (int node = 0; node < toile->nodes.count; node++) {
        loose += forms_nearest(&toile->forms, toile->points.items[node]).distance >
                 LOOSE_SPACINGS * toile->spacing;
    }
    return 2 * loose > toile->nodes.count;
}

Status toile_ease(Toile *toile)
{
    SCRATCH Vec3Array drawn = {0};
    TRY(array_append(&drawn, toile->points.items, toile->nodes.count));
    size_t bytes = (size_t)drawn.count * sizeof(Vec3);
    double first = tight_share(toile);
    if (first > TIGHT_SHARE && !is_full(toile)) {
        double share = first;
        TRY(openings_hold(toile, 0));
        for (int round = 0; round < MOST_ROUNDS && share > TIGHT_SHARE / 2; round++) {
            TRY(toile_relax_round(toile, EASING));
            share = tight_share(toile);
        }
        if (share > first / 2) {
            memcpy(toile->points.items, drawn.items, bytes);
        }
    }
    memcpy(toile->before.items, toile->points.items, bytes);
    return STATUS_OK;
}
