#include "mesh/tetrahedra/fill/cuts.h"

/* The share of a long and of a short edge within which a cut draws a point: the pair that gives
 * the largest least dihedral angle (Labelle and Shewchuk 2007, table 1). */
static const double LONG_REACH = 0.28511;
static const double SHORT_REACH = 0.39882;

enum {
    NEARNESS_STEPS = 1 << 16,
    POLLED_CUTS = 4096
};

void cuts_free(Cuts *cuts)
{
    array_free(&cuts->all, &cuts->warps);
}

/* Each once, as its inside point and then its outside one. */
static Status list_cut_edges(const Background *background, const uint8_t *sides, KeyedArray *edges)
{
    for (int index = 0; index < background->count; index++) {
        const int *points = background->items[index].points;
        for (int inner = 0; inner < 4; inner++) {
            for (int outer = 0; outer < 4 && sides[points[inner]] == SIDE_INSIDE; outer++) {
                uint64_t key = (uint64_t)points[inner] << 32 | (uint32_t)points[outer];
                TRY(sides[points[outer]] == SIDE_OUTSIDE ? array_push(edges, (Keyed){key, 0})
                                                         : STATUS_OK);
            }
        }
    }
    return sort_keyed_uniquely(edges);
}

/* In steps. */
static Vec3 span_of(const Octree *octree, const Cut *cut)
{
    Site from = octree_site_of(octree, cut->inside);
    Site to = octree_site_of(octree, cut->outside);
    return vec3(to.at[0] - from.at[0], to.at[1] - from.at[1], to.at[2] - from.at[2]);
}

static Cut cut_of(const Octree *octree, const Shell *shell, uint64_t edge)
{
    Cut cut = {.inside = (int)(edge >> 32), .outside = (int)(uint32_t)edge};
    Vec3 span = span_of(octree, &cut);
    Vec3 outside = octree_point_position(octree, cut.outside);
    Vec3 inside = octree_point_position(octree, cut.inside);
    cut.is_long = (span.x != 0) + (span.y != 0) + (span.z != 0) == 1;
    cut.fraction = shell_entry(shell, outside, inside);
    cut.position = vec3_lerp(outside, inside, cut.fraction);
    return cut;
}

/* Under 1 if the cut draws the point. Two centres may be in layers of unlike thickness, and each
 * measures by its own, so that neither is drawn to the plane between them. A corner of cubes of two
 * sizes goes no farther than suits the smaller. */
static double nearness(const Octree *octree, const Cut *cut, int point)
{
    Site site = octree_site_of(octree, point);
    int width = octree_width_at(octree, site);
    if (cut->is_long && octree_is_centre(octree, site)) {
        Vec3 centre = octree_position(octree, site);
        Vec3 to_corner =
            vec3_sub(octree_position(octree, site_in_octant(site, 0, width / 2)), centre);
        Vec3 to_cut = vec3_sub(cut->position, centre);
        return vec3_length(to_cut) / (2 * fabs(vec3_dot(to_corner, vec3_unit(to_cut)))) /
               LONG_REACH;
    }
    double share = point == cut->outside ? cut->fraction : 1 - cut->fraction;
    double usual = (cut->is_long ? 1 : 0.75) * square(width);
    double excess = sqrt(larger(vec3_length_squared(span_of(octree, cut)) / usual, 1));
    return share * excess / (cut->is_long ? LONG_REACH : SHORT_REACH);
}

/* The nearest cuts draw first. */
static Status warp(const Octree *octree, uint8_t *sides, Cuts *cuts)
{
    SCRATCH KeyedArray ends = {0};
    for (int end = 0; end < 2 * cuts->all.count; end++) {
        const Cut *cut = &cuts->all.items[end / 2];
        double near = larger(nearness(octree, cut, end % 2 ? cut->inside : cut->outside), 0);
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

Status cuts_find(const Octree *octree, const Background *background, const Shell *shell,
                 ByteArray *sides, Cancel cancel, Cuts *cuts, Error *error)
{
    SCRATCH KeyedArray edges = {0};
    TRY(list_cut_edges(background, sides->items, &edges));
    TRY(array_resize(&cuts->all, edges.count));
    for (int index = 0; index < edges.count; index++) {
        TRY(index % POLLED_CUTS == 0 ? cancel_poll(cancel, error) : STATUS_OK);
        cuts->all.items[index] = cut_of(octree, shell, edges.items[index].key);
    }
    return warp(octree, sides->items, cuts);
}
