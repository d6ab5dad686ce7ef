/* Delaunay refinement (Ruppert 1995): puts a point at the centre of each bad face's circle. It
 * never splits the outline, whose samples are paired with those of other panels. */
#include "base/sort.h"
#include "mesh/io/pattern/triangulate.h"

enum {
    OUTSIDE = -1,
    FLIPS_A_POINT = 100,  /* a few do, but rounding could make them endless among slivers */
    MOST_POINTS = 200000, /* far above what a panel needs; only an outline that is all cusps does */
    LONGEST_WALK = 1000   /* faces; a walk may circle where the outline constrains them */
};

/* A face is badly shaped if its radius is over this many of its shortest side: an angle under 25
 * degrees. Being over 1, it keeps new edges longer than old ones, so that refinement ends. */
static const double WORST_SHAPE = 1.2;
/* The largest radius, in spacings. An equilateral face's is 0.58. */
static const double LARGEST_RADIUS = 0.75;
/* A point may not see a segment of the outline under an angle with a lower cosine: 120 degrees. */
static const double WIDEST_VIEW = -0.5;
/* Radians. Without it, rounding would flip the diagonal of a rectangle for ever. */
static const double FLIP_MARGIN = 1e-9;

/* Side 3 f + k runs from face f's corner k to its next. */
typedef struct Refiner {
    Flat *flat;
    int outline_count;
    int64_t flips;
    IntArray twins;   /* for each side, the one that runs against it, or OUTSIDE */
    IntArray pending; /* sides that may need a flip */
    KeyedArray sides;
} Refiner;

static int side_after(int side, int steps)
{
    return side - side % 3 + (side + steps) % 3;
}

static int corner_at(const Refiner *refiner, int side, int steps)
{
    return refiner->flat->faces.items[side / 3].corners[(side + steps) % 3];
}

static Vec2 point_at(const Refiner *refiner, int side, int steps)
{
    return refiner->flat->points.items[corner_at(refiner, side, steps)];
}

static void link_sides(Refiner *refiner, int side, int twin)
{
    refiner->twins.items[side] = twin;
    if (twin != OUTSIDE) {
        refiner->twins.items[twin] = side;
    }
}

static Status find_twins(Refiner *refiner)
{
    KeyedArray *sides = &refiner->sides;
    TRY(array_resize(&refiner->twins, 3LL * refiner->flat->faces.count));
    for (int side = 0; side < refiner->twins.count; side++) {
        refiner->twins.items[side] = OUTSIDE;
        uint64_t key = pair_key(corner_at(refiner, side, 0), corner_at(refiner, side, 1));
        TRY(array_push(sides, (Keyed){key, side}));
        TRY(array_push(&refiner->pending, side));
    }
    TRY(sort_keyed(sides));
    for (int index = 1; index < sides->count; index++) {
        if (sides->items[index].key == sides->items[index - 1].key) {
            link_sides(refiner, sides->items[index].value, sides->items[index - 1].value);
        }
    }
    return STATUS_OK;
}

static double angle_facing(const Refiner *refiner, int side)
{
    Vec2 first = vec2_sub(point_at(refiner, side, 0), point_at(refiner, side, 2));
    Vec2 second = vec2_sub(point_at(refiner, side, 1), point_at(refiner, side, 2));
    return atan2(fabs(vec2_cross(first, second)), vec2_dot(first, second));
}

/* A side of a hole that faces are about to fill. */
typedef struct Rim {
    int start, end;
    int twin;
} Rim;

static Rim rim_at(const Refiner *refiner, int side, int steps)
{
    side = side_after(side, steps);
    return (Rim){corner_at(refiner, side, 0), corner_at(refiner, side, 1),
                 refiner->twins.items[side]};
}

/* The rim becomes the face's first side. */
static Status set_face(Refiner *refiner, int face, Rim rim, int apex)
{
    refiner->flat->faces.items[face] = (Triangle){{rim.start, rim.end, apex}};
    link_sides(refiner, 3 * face, rim.twin);
    return array_push(&refiner->pending, 3 * face);
}

/* The rims become the first two sides of the face. */
static Status join_rims(Refiner *refiner, int face, Rim first, Rim second)
{
    TRY(set_face(refiner, face, first, second.end));
    link_sides(refiner, 3 * face + 1, second.twin);
    return array_push(&refiner->pending, 3 * face + 1);
}

static bool has_flips_left(const Refiner *refiner)
{
    return refiner->flips < (int64_t)FLIPS_A_POINT * refiner->flat->points.count;
}

/* Lawson's flips. */
static Status restore_delaunay(Refiner *refiner)
{
    while (refiner->pending.count > 0 && has_flips_left(refiner)) {
        int side = refiner->pending.items[--refiner->pending.count];
        int twin = refiner->twins.items[side];
        if (twin == OUTSIDE ||
            angle_facing(refiner, side) + angle_facing(refiner, twin) <= PI + FLIP_MARGIN) {
            continue;
        }
        refiner->flips++;
        Rim rims[4] = {rim_at(refiner, side, 2), rim_at(refiner, twin, 1), rim_at(refiner, twin, 2),
                       rim_at(refiner, side, 1)};
        TRY(join_rims(refiner, side / 3, rims[0], rims[1]));
        TRY(join_rims(refiner, twin / 3, rims[2], rims[3]));
        link_sides(refiner, side - side % 3 + 2, twin - twin % 3 + 2);
    }
    return STATUS_OK;
}

static Status insert_point(Refiner *refiner, int face, Vec2 point)
{
    Flat *flat = refiner->flat;
    int faces[3] = {face, flat->faces.count, flat->faces.count + 1};
    Rim rims[3] = {rim_at(refiner, 3 * face, 0), rim_at(refiner, 3 * face, 1),
                   rim_at(refiner, 3 * face, 2)};
    TRY(array_push(&flat->points, point));
    TRY(array_resize(&flat->faces, flat->faces.count + 2));
    TRY(array_resize(&refiner->twins, 3LL * flat->faces.count));
    for (int k = 0; k < 3; k++) {
        TRY(set_face(refiner, faces[k], rims[k], flat->points.count - 1));
        link_sides(refiner, 3 * faces[k] + 1, 3 * faces[(k + 1) % 3] + 2);
    }
    return restore_delaunay(refiner);
}

/* The face that holds the point, or OUTSIDE if the outline is in the way. */
static int walk_to(const Refiner *refiner, int face, Vec2 point)
{
    for (int step = 0; step < LONGEST_WALK; step++) {
        int exit_side = OUTSIDE;
        for (int side = 3 * face; side < 3 * face + 3; side++) {
            Vec2 start = vec2_sub(point_at(refiner, side, 0), point);
            Vec2 end = vec2_sub(point_at(refiner, side, 1), point);
            /* Written so that a point on a side is in both of its faces, however it rounds. */
            if (vec2_cross(start, end) < -FLIP_MARGIN * vec2_length(start) * vec2_length(end)) {
                exit_side = side;
            }
        }
        if (exit_side == OUTSIDE) {
            return face;
        }
        if (refiner->twins.items[exit_side] == OUTSIDE) {
            break;
        }
        face = refiner->twins.items[exit_side] / 3;
    }
    return OUTSIDE;
}

static bool crowds_outline(const Refiner *refiner, Vec2 point)
{
    const Vec2 *outline = refiner->flat->points.items;
    Vec2 last = vec2_sub(outline[refiner->outline_count - 1], point);
    for (int index = 0; index < refiner->outline_count; index++) {
        Vec2 next = vec2_sub(outline[index], point);
        double dot = vec2_dot(last, next);
        if (dot <= 0 && dot <= WIDEST_VIEW * vec2_length(last) * vec2_length(next)) {
            return true;
        }
        last = next;
    }
    return false;
}

static bool wants_centre(const Refiner *refiner, int face, double spacing, Vec2 *centre)
{
    Vec2 origin = point_at(refiner, 3 * face, 0);
    Vec2 first = vec2_sub(point_at(refiner, 3 * face, 1), origin);
    Vec2 second = vec2_sub(point_at(refiner, 3 * face, 2), origin);
    Vec2 turned = vec2_sub(vec2_scale(second, vec2_dot(first, first)),
                           vec2_scale(first, vec2_dot(second, second)));
    Vec2 arm = vec2_scale(vec2(turned.y, -turned.x), 0.5 / vec2_cross(first, second));
    double shortest = smaller(smaller(vec2_length(first), vec2_length(second)),
                              vec2_length(vec2_sub(second, first)));
    double radius = vec2_length(arm);
    *centre = vec2_add(origin, arm);
    return isfinite(radius) && radius > smaller(WORST_SHAPE * shortest, LARGEST_RADIUS * spacing);
}

static bool lies_along_thread(const Refiner *refiner, int side)
{
    int start = corner_at(refiner, side, 0);
    int end = corner_at(refiner, side, 1);
    if (int_max(start, end) >= refiner->outline_count || refiner->twins.items[side] == OUTSIDE) {
        return false;
    }
    const SegmentArray *threads = &refiner->flat->threads;
    for (int thread = 0; thread < threads->count; thread++) {
        if (threads->items[thread].ends[0] == start && threads->items[thread].ends[1] == end) {
            return true;
        }
    }
    return false;
}

static Status mend_face(Refiner *refiner, int face, double spacing)
{
    for (int side = 3 * face; side < 3 * face + 3; side++) {
        if (lies_along_thread(refiner, side)) {
            Vec2 sum = vec2_add(point_at(refiner, side, 0), point_at(refiner, side, 1));
            return insert_point(refiner, face, vec2_scale(sum, 0.5));
        }
    }
    Vec2 centre;
    if (!wants_centre(refiner, face, spacing, &centre)) {
        return STATUS_OK;
    }
    int holder = walk_to(refiner, face, centre);
    bool fits = holder != OUTSIDE && !crowds_outline(refiner, centre);
    return fits ? insert_point(refiner, holder, centre) : STATUS_OK;
}

static Status refine(Refiner *refiner, double spacing)
{
    Flat *flat = refiner->flat;
    TRY(find_twins(refiner));
    TRY(restore_delaunay(refiner));
    for (int before = 0; before < flat->points.count;) {
        before = flat->points.count;
        for (int face = 0; face < flat->faces.count; face++) {
            if (flat->points.count >= MOST_POINTS || !has_flips_left(refiner)) {
                return STATUS_OK;
            }
            TRY(mend_face(refiner, face, spacing));
        }
    }
    return STATUS_OK;
}

Status flat_refine(Flat *flat, double spacing)
{
    Refiner refiner = {.flat = flat, .outline_count = flat->points.count};
    Status status = refine(&refiner, spacing);
    array_free(&refiner.twins, &refiner.pending, &refiner.sides);
    return status;
}
