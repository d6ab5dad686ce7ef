/* The threads cut the boundary into runs. Positions that threads join are one knot, and runs
 * between the same two knots face each other. */
#include "mesh/surface/stitches.h"

#include "base/disjoint_sets.h"
#include "mesh/surface/sides.h"

/* A boundary that turns by more than 45 degrees has a corner, where a seam would have ended. */
static const double CORNER_COSINE = 0.7071;

/* Cloth is gathered at up to three to one; a longer run is the rest of the outline. */
static const double FULLEST_GATHER = 3.1;

/* Radians: more cloth than this round a boundary point makes it the tip of a notch. */
static const double NOTCH_ANGLE = 1.25 * PI;

enum {
    NO_SIDE = -1,
    SEVERAL_SIDES = -2,
    RIVALS = 8, /* of the runs between two knots; keeps the work linear */
};

typedef struct Run {
    int side; /* its first */
    int first_point;
    int count;
    double length;
    bool smooth;
    bool taken;
} Run;

typedef struct Finder {
    const Surface *surface;
    Stitches *stitches;
    IntArray knots;     /* disjoint sets of positions */
    ByteArray threaded; /* by position */
    IntArray leaving;   /* by position: the boundary side that starts there */
    DoubleArray angles; /* by position: of the faces round it */
    IntArray boundary;  /* sides */
    ByteArray sewn;     /* by side */
    ARRAY(Run) runs;
    KeyedArray order;
} Finder;

void stitches_free(Stitches *stitches)
{
    array_free(&stitches->list, &stitches->points);
}

static Status tie_knots(Finder *finder)
{
    const Surface *surface = finder->surface;
    TRY(sets_reset(&finder->knots, surface->positions.count));
    TRY(array_resize_zeroed(&finder->threaded, surface->positions.count));
    for (int thread = 0; thread < surface->threads.count; thread++) {
        const int *ends = surface->threads.items[thread].ends;
        if (finder->angles.items[ends[0]] == 0 || finder->angles.items[ends[1]] == 0) {
            continue; /* it leads to a hook, and closes no seam */
        }
        sets_join(&finder->knots, ends[0], ends[1]);
        finder->threaded.items[ends[0]] = true;
        finder->threaded.items[ends[1]] = true;
    }
    return STATUS_OK;
}

static Vec3 side_vector(const Surface *surface, int side, int step)
{
    return vec3_sub(surface->positions.items[side_corner(&surface->faces, side, step)],
                    surface->positions.items[side_corner(&surface->faces, side, 0)]);
}

static Status find_boundary(Finder *finder)
{
    const Surface *surface = finder->surface;
    const KeyedArray *sides = &finder->order;
    TRY(sort_sides(surface, &finder->order));
    TRY(array_resize_zeroed(&finder->sewn, sides->count));
    TRY(array_resize_zeroed(&finder->angles, surface->positions.count));
    TRY(array_resize(&finder->leaving, surface->positions.count));
    for (int position = 0; position < surface->positions.count; position++) {
        finder->leaving.items[position] = NO_SIDE;
    }
    for (int side = 0; side < sides->count; side++) {
        Vec3 first = side_vector(surface, side, 1);
        Vec3 second = side_vector(surface, side, 2);
        finder->angles.items[side_corner(&surface->faces, side, 0)] +=
            atan2(vec3_length(vec3_cross(first, second)), vec3_dot(first, second));
    }
    for (int first = 0, end = 0; first < sides->count; first = end) {
        end = keyed_run_end(sides, first);
        if (end - first == 1) {
            int side = sides->items[first].value;
            int *leaving = &finder->leaving.items[side_corner(&surface->faces, side, 0)];
            *leaving = *leaving == NO_SIDE ? side : SEVERAL_SIDES;
            TRY(array_push(&finder->boundary, side));
        }
    }
    return STATUS_OK;
}

/* Within the surface, so that it does not matter how the panel is bent. */
static bool is_corner(const Finder *finder, int position)
{
    return -cos(finder->angles.items[position]) < CORNER_COSINE;
}

static int knot_of(Finder *finder, const Run *run, int end)
{
    return sets_find(&finder->knots,
                     finder->stitches->points.items[run->first_point + end * run->count]);
}

/* From a side that starts at a thread, to the next thread. */
static Status follow_run(Finder *finder, int side)
{
    const Surface *surface = finder->surface;
    IntArray *points = &finder->stitches->points;
    Run run = {.side = side, .first_point = points->count, .smooth = true};
    TRY(array_push(points, side_corner(&surface->faces, side, 0)));
    while (side >= 0 && run.count < finder->boundary.count) {
        int end = side_corner(&surface->faces, side, 1);
        TRY(array_push(points, end));
        run.count++;
        run.length += vec3_length(side_vector(surface, side, 1));
        if (finder->threaded.items[end]) {
            uint64_t knots = pair_key(knot_of(finder, &run, 0), knot_of(finder, &run, 1));
            TRY(array_push(&finder->order, (Keyed){knots, finder->runs.count}));
            return array_push(&finder->runs, run);
        }
        run.smooth &= !is_corner(finder, end);
        side = finder->leaving.items[end];
    }
    return STATUS_OK;
}

/* Lower is likelier: a single side before a gather, and windings that agree before others. */
static int rank_of(Finder *finder, const Run *single, const Run *other)
{
    bool gathers = other->smooth && other->length <= FULLEST_GATHER * single->length &&
                   single->length <= FULLEST_GATHER * other->length;
    if (single == other || single->taken || other->taken || single->count > 1 ||
        (other->count > 1 && !gathers)) {
        return -1;
    }
    return 2 * (other->count > 1) + (knot_of(finder, single, 0) == knot_of(finder, other, 0));
}

static Status add_stitch(Finder *finder, Stitch stitch)
{
    finder->sewn.items[stitch.side] = true;
    finder->sewn.items[stitch.other_side] = true;
    return array_push(&finder->stitches->list, stitch);
}

static Status match_rivals(Finder *finder, const Keyed *rivals, int count)
{
    for (int rank = 0; rank < 4; rank++) {
        for (int pair = 0; pair < count * count; pair++) {
            Run *single = &finder->runs.items[rivals[pair / count].value];
            Run *other = &finder->runs.items[rivals[pair % count].value];
            if (rank_of(finder, single, other) == rank) {
                single->taken = true;
                other->taken = true;
                TRY(add_stitch(finder, (Stitch){single->side, other->side, other->first_point,
                                                other->count, rank % 2 == 0}));
            }
        }
    }
    return STATUS_OK;
}

/* Two sides from a knot back to it are a dart's tip, unless they are the rim of a narrow tube. */
static Status match_dart(Finder *finder, const Run *run)
{
    const int *points = &finder->stitches->points.items[run->first_point];
    if (run->count != 2 || knot_of(finder, run, 0) != knot_of(finder, run, 1)) {
        return STATUS_OK;
    }
    int onward = finder->leaving.items[points[2]];
    bool ends_a_seam = onward >= 0 && finder->sewn.items[onward] && !is_corner(finder, points[2]);
    if (!ends_a_seam && finder->angles.items[points[1]] < NOTCH_ANGLE) {
        return STATUS_OK;
    }
    return add_stitch(finder, (Stitch){run->side, finder->leaving.items[points[1]],
                                       run->first_point + 1, 1, true});
}

static Status find(Finder *finder)
{
    KeyedArray *order = &finder->order;
    TRY(find_boundary(finder));
    TRY(tie_knots(finder));
    order->count = 0;
    for (int index = 0; index < finder->boundary.count; index++) {
        int side = finder->boundary.items[index];
        if (finder->threaded.items[side_corner(&finder->surface->faces, side, 0)]) {
            TRY(follow_run(finder, side));
        }
    }
    TRY(sort_keyed(order));
    for (int first = 0, end = 0; first < order->count; first = end) {
        end = keyed_run_end(order, first);
        const Run *run = &finder->runs.items[order->items[first].value];
        if (knot_of(finder, run, 0) != knot_of(finder, run, 1)) {
            TRY(match_rivals(finder, order->items + first, int_min(end - first, RIVALS)));
        }
    }
    for (int run = 0; run < finder->runs.count; run++) {
        TRY(match_dart(finder, &finder->runs.items[run]));
    }
    return STATUS_OK;
}

Status surface_find_stitches(const Surface *surface, Stitches *stitches)
{
    stitches->list.count = 0;
    stitches->points.count = 0;
    Finder finder = {.surface = surface, .stitches = stitches};
    Status status = surface->threads.count > 0 ? find(&finder) : STATUS_OK;
    array_free(&finder.knots, &finder.threaded, &finder.leaving, &finder.angles, &finder.boundary,
               &finder.sewn, &finder.runs, &finder.order);
    return status;
}
