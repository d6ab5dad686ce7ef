#include "contact/geometry/gap.h"

/* Neighbours that are closer at rest than this share of the thickness simply coincide. */
static const double COINCIDENT = 1e-5;

/* A rod is round, so its parts keep nearly all of their distance at rest: a knot as it was tied.
 * Along a strand, that leaves it free to bend round a post of half its own radius. */
static const double ROD_GAP_SHARE = 0.9;

static bool within_two_edges(const Tessellation *cloth, int point, int other)
{
    const Fans *fans = &cloth->fans;
    for (int entry = fans->starts.items[point]; entry < fans->starts.items[point + 1]; entry++) {
        for (int corner = 0; corner < 3; corner++) {
            int between = cloth->faces.items[fans->faces.items[entry]].corners[corner];
            if (share_a_face(cloth, between, other, other)) {
                return true;
            }
        }
    }
    return false;
}

static bool are_neighbours(const Tessellation *cloth, int first_side, const int points[4])
{
    for (int near = 0; near < first_side; near++) {
        for (int far = first_side; far < 4; far++) {
            if (within_two_edges(cloth, points[near], points[far])) {
                return true;
            }
        }
    }
    return false;
}

double widest_gap(const ContactObject *cloth, PairKind kind, const int points[4], double enough)
{
    int own[4];
    Vec3 rest[4];
    for (int point = 0; point < 4; point++) {
        own[point] = points[point] - cloth->first_point;
        rest[point] = cloth->shape.items[own[point]];
    }
    int split = (int)kind;
    double apart = bounds_separation(bounds_of(rest, split), bounds_of(rest + split, 4 - split));
    double across_seam = closed_seams_distance(&cloth->seams, kind, own);
    double share = cloth->radius > 0 ? ROD_GAP_SHARE : REST_GAP_SHARE;
    if (share * smaller(apart, across_seam) > enough) {
        return INFINITY;
    }
    double gap = share * smaller(pair_closest(kind, rest).distance, across_seam);
    double thinnest = THINNEST_GAP_SHARE * cloth->self_thickness;
    /* Layers that coincide at rest still need a gap; the sides of a thin face must not push. */
    if (gap >= thinnest || (gap > COINCIDENT * cloth->self_thickness &&
                            are_neighbours(&cloth->tessellation, split, own))) {
        return gap;
    }
    return thinnest;
}
