#include "mesh/tetrahedra/fill/cuts.h"

/* The share of a long and of a short edge within which a cut draws a point: the pair that gives
 * the largest least dihedral angle (Labelle and Shewchuk 2007, table 1). */
static const double LONG_REACH = 0.28511;
static const double SHORT_REACH = 0.39882;

enum {
    NEIGHBOURS = 14,
    NEARNESS_STEPS = 1 << 16,
    POLLED_CUTS = 4096
};

void cuts_free(Cuts *cuts)
{
    array_free(&cuts->all, &cuts->warps);
}

/* The first six are across long edges. */
static int neighbour_of(const Lattice *lattice, int point, int which)
{
    if (which < 6) {
        return point + (which % 2 ? 1 : -1) * lattice->strides[which / 2];
    }
    int offset = -1; /* from a centre to one of its cell's corners */
    for (int axis = 0; axis < 3; axis++) {
        offset += ((which - 6) >> axis & 1) * lattice->strides[axis];
    }
    return point % 2 ? point + offset : point - offset;
}

static Status cut_edges_of(const Lattice *lattice, const Shell *shell, const uint8_t *sides,
                           int point, Cuts *cuts)
{
    for (int which = 0; which < NEIGHBOURS; which++) {
        Cut cut = {.inside = point, .outside = neighbour_of(lattice, point, which)};
        if (sides[cut.outside] == SIDE_OUTSIDE) {
            Vec3 outside = lattice_position(lattice, cut.outside);
            Vec3 inside = lattice_position(lattice, point);
            cut.fraction = shell_entry(shell, outside, inside);
            cut.position = vec3_lerp(outside, inside, cut.fraction);
            TRY(array_push(&cuts->all, cut));
        }
    }
    return STATUS_OK;
}

/* Under 1 if the cut draws the point. Two centres may be in layers of unlike thickness, and each
 * measures by its own, so that neither is drawn to the plane between them. */
static double nearness(const Lattice *lattice, const Cut *cut, int point)
{
    double share = point == cut->outside ? cut->fraction : 1 - cut->fraction;
    if (!cut_is_long(cut)) {
        return share / SHORT_REACH;
    }
    if (point % 2) {
        Vec3 centre = lattice_position(lattice, point);
        Vec3 to_corner = vec3_sub(lattice_position(lattice, point - 1), centre);
        Vec3 to_cut = vec3_sub(cut->position, centre);
        share = vec3_length(to_cut) / (2 * fabs(vec3_dot(to_corner, vec3_unit(to_cut))));
    }
    return share / LONG_REACH;
}

/* The nearest cuts draw first. */
static Status warp(const Lattice *lattice, uint8_t *sides, Cuts *cuts)
{
    SCRATCH KeyedArray ends = {0};
    for (int end = 0; end < 2 * cuts->all.count; end++) {
        const Cut *cut = &cuts->all.items[end / 2];
        double near = larger(nearness(lattice, cut, end % 2 ? cut->inside : cut->outside), 0);
        TRY(near < 1 ? array_push(&ends, (Keyed){(uint64_t)(near * NEARNESS_STEPS), end})
                     : STATUS_OK);
    }
    TRY(sort_keyed(&ends));
    for (int index = 0; index < ends.count; index++) {
        int end = ends.items[index].value;
        const Cut *cut = &cuts->all.items[end / 2];
        if (sides[cut->inside] != SIDE_ON && sides[cut->outside] != SIDE_ON) {
            int point = end % 2 ? cut->inside : cut->outside;
            sides[point] = SIDE_ON;
            TRY(array_push(&cuts->warps, (Keyed){(uint64_t)point, end / 2}));
        }
    }
    return sort_keyed(&cuts->warps);
}

Status cuts_find(const Lattice *lattice, const Shell *shell, ByteArray *sides, Cancel cancel,
                 Cuts *cuts, Error *error)
{
    int polled = 0;
    for (int point = 0; point < sides->count; point++) {
        if (sides->items[point] == SIDE_INSIDE) {
            TRY(cut_edges_of(lattice, shell, sides->items, point, cuts));
        }
        if (cuts->all.count > polled + POLLED_CUTS) {
            polled = cuts->all.count;
            TRY(cancel_poll(cancel, error));
        }
    }
    return warp(lattice, sides->items, cuts);
}
