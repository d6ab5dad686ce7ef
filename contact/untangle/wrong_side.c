#include "contact/untangle/wrong_side.h"

#include <limits.h>

/* How much a side's width counts beside its depth. It decides between sheets that lie flat on each
 * other, whose sides are equally deep. */
static const double WIDTH_SHARE = 0.1;

typedef struct Flooding {
    SideFlood *flood;
    const Surfaces *surfaces;
    const Contour *contour;
    const Vec3 *points;
    WrongSide sides[CONTOUR_SIDES];
    int next[CONTOUR_SIDES];
} Flooding;

void side_flood_free(SideFlood *flood)
{
    for (int side = 0; side < CONTOUR_SIDES; side++) {
        array_free(&flood->queues[side]);
    }
    array_free(&flood->claims[0], &flood->claims[1], &flood->seeds);
}

static double height_over(const Flooding *flooding, int sheet, FloodedPoint flooded)
{
    const ContourPoint *source = &flooding->contour->points[flooded.source];
    return vec3_dot(source->normals[!sheet],
                    vec3_sub(flooding->points[flooded.point], source->intersection->place));
}

static double width_at(const Flooding *flooding, FloodedPoint flooded)
{
    return vec3_distance(flooding->points[flooded.point],
                         flooding->contour->points[flooded.source].intersection->place);
}

/* m: how far the side's flood has got from the contour. */
static double front_of(const Flooding *flooding, int side)
{
    int next = flooding->next[side];
    return next < flooding->flood->queues[side].count
               ? width_at(flooding, flooding->flood->queues[side].items[next])
               : INFINITY;
}

static Status claim(Flooding *flooding, int side, FloodedPoint flooded)
{
    SideFlood *flood = flooding->flood;
    int *claimed = &flood->claims[side_sheet(side)].items[flooded.point];
    if (*claimed == flood->number) {
        return STATUS_OK;
    }
    *claimed = flood->number;
    double depth = fabs(height_over(flooding, side_sheet(side), flooded));
    WrongSide *own = &flooding->sides[side];
    own->depth = larger(own->depth, depth);
    own->reach = larger(own->reach, depth + WIDTH_SHARE * width_at(flooding, flooded));
    return array_push(&flood->queues[side], flooded);
}

/* An edge may pierce more than once, so each end goes by the intersection that is nearest to it. */
static Status seed(Flooding *flooding)
{
    const Contour *contour = flooding->contour;
    KeyedArray *seeds = &flooding->flood->seeds;
    seeds->count = 0;
    for (int end = 0; end < 2 * contour->count; end++) {
        const Intersection *intersection = contour->points[end / 2].intersection;
        double distance =
            vec3_distance(flooding->points[intersection->points[end % 2]], intersection->place);
        TRY(array_push(seeds, (Keyed){~falling_key(distance), end}));
    }
    TRY(sort_keyed(seeds));
    for (int entry = 0; entry < seeds->count; entry++) {
        int end = seeds->items[entry].value;
        const ContourPoint *source = &contour->points[end / 2];
        const int *ends = source->intersection->points;
        Vec3 outward =
            vec3_sub(flooding->points[ends[end % 2]], flooding->points[ends[!(end % 2)]]);
        bool is_in_front = vec3_dot(source->normals[!source->edge_sheet], outward) > 0;
        TRY(claim(flooding, 2 * source->edge_sheet + is_in_front,
                  (FloodedPoint){ends[end % 2], end / 2}));
    }
    return STATUS_OK;
}

static Status spread(Flooding *flooding, int side)
{
    FloodedPoint from = flooding->flood->queues[side].items[flooding->next[side]++];
    const ContactObject *object =
        &flooding->surfaces->objects.items[flooding->contour->objects[side_sheet(side)]];
    const Tessellation *tessellation = &object->tessellation;
    const int *starts = tessellation->fans.starts.items + (from.point - object->first_point);
    for (int entry = starts[0]; entry < starts[1]; entry++) {
        const int *corners =
            tessellation->faces.items[tessellation->fans.faces.items[entry]].corners;
        for (int corner = 0; corner < 3; corner++) {
            TRY(claim(flooding, side,
                      (FloodedPoint){object->first_point + corners[corner], from.source}));
        }
    }
    return STATUS_OK;
}

static Status begin(Flooding *flooding)
{
    SideFlood *flood = flooding->flood;
    for (int sheet = 0; sheet < 2; sheet++) {
        flood->claims[sheet].count = flood->number == INT_MAX ? 0 : flood->claims[sheet].count;
        TRY(array_grow_zeroed(&flood->claims[sheet], flooding->surfaces->point_count));
    }
    flood->number = flood->number % INT_MAX + 1;
    for (int side = 0; side < CONTOUR_SIDES; side++) {
        flood->queues[side].count = 0;
        flooding->sides[side].side = side;
    }
    return seed(flooding);
}

/* A contour that lies within one face of a sheet says nothing of that sheet's sides. */
static unsigned seeded_sides(const SideFlood *flood)
{
    unsigned seeded = 0;
    for (int side = 0; side < CONTOUR_SIDES; side++) {
        seeded |= flood->queues[side].count > 0 ? 3U << (2 * side_sheet(side)) : 0;
    }
    return seeded;
}

Status wrong_side_find(SideFlood *flood, const Surfaces *surfaces, const Contour *contour,
                       const Vec3 *points, unsigned allowed, WrongSide *wrong)
{
    Flooding flooding = {
        .flood = flood, .surfaces = surfaces, .contour = contour, .points = points};
    TRY(begin(&flooding));
    unsigned seeded = seeded_sides(flood);
    allowed &= allowed & seeded ? seeded : ~0U;
    for (;;) {
        int least = -1;
        for (int side = 0; side < CONTOUR_SIDES; side++) {
            bool is_dry = flooding.next[side] == flood->queues[side].count;
            if ((!is_dry || (allowed >> side & 1)) &&
                (least < 0 || flooding.sides[side].reach < flooding.sides[least].reach)) {
                least = side;
            }
        }
        if (flooding.next[least] == flood->queues[least].count) {
            *wrong = flooding.sides[least];
            return STATUS_OK;
        }
        /* A sheet's two sides keep abreast, or one would leak round the end of an open contour. */
        int other = least ^ 1;
        TRY(spread(&flooding,
                   front_of(&flooding, other) < front_of(&flooding, least) ? other : least));
    }
}
