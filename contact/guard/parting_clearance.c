#include "contact/guard/parting_clearance.h"

#include "contact/geometry/gap.h"
#include "contact/geometry/time_of_impact.h"
#include "mesh/wedge.h"

/* A tear's sides coincide at rest, so theirs is the thinnest gap. They start where a move may still
 * narrow it.
 */
static const double LEAST_APART = 2 * LEAST_SHARE * THINNEST_GAP_SHARE;

/* A Face from its corner at the Node that parts. The other corners may be on both sides. */
typedef struct Blade {
    Vec3 points[3];
    uint32_t nodes[3]; /* the first is unused */
} Blade;

static bool has_corner(const Blade *blade, uint32_t node)
{
    return blade->nodes[1] == node || blade->nodes[2] == node;
}

/* Its hub and the two Edges from there, against the other Face. */
static bool blade_clears(const Blade *blade, const Blade *other, double least)
{
    const Vec3 *theirs = other->points;
    Vec3 hub = blade->points[0];
    bool clears =
        pair_closest(PAIR_POINT_FACE, (Vec3[4]){hub, theirs[0], theirs[1], theirs[2]}).distance >
        least;
    for (int corner = 1; corner < 3 && clears; corner++) {
        Vec3 pair[4] = {hub, blade->points[corner], theirs[0]};
        Vec3 place;
        clears = has_corner(other, blade->nodes[corner]) || !segment_pierces(pair, theirs, &place);
        for (int across = 1; across < 3 && clears; across++) {
            pair[3] = theirs[across];
            clears = other->nodes[across] == blade->nodes[corner] ||
                     pair_closest(PAIR_EDGE_EDGE, pair).distance > least;
        }
    }
    return clears;
}

static Blade leaving_blade(const Fan *fan, int side)
{
    const int *ends = fan->sides[side];
    return (Blade){{fan->hub[1], fan->rim_points[ends[0]], fan->rim_points[ends[1]]},
                   {0, fan->rim[ends[0]].index, fan->rim[ends[1]].index}};
}

static bool is_leaving(const Fan *fan, const Blade *blade)
{
    for (int side = 0; side < fan->side_count; side++) {
        if (fan->rim[fan->sides[side][0]].index == blade->nodes[1]) {
            return true;
        }
    }
    return false;
}

bool parting_clears(const Mesh *mesh, const Operation *separation, const Fan *leaving,
                    double thickness)
{
    double least = LEAST_APART * thickness;
    FOR_EACH_FACE_SPOKE (mesh, separation->ends[0], spoke) {
        VertHandle third = spoke_vert_behind(mesh, spoke);
        Blade staying = {
            {leaving->hub[0], mesh_position_of(mesh, spoke.far), mesh_position_of(mesh, third)},
            {0, mesh_node_of(mesh, spoke.far).index, mesh_node_of(mesh, third).index}};
        int sides = is_leaving(leaving, &staying) ? 0 : leaving->side_count;
        for (int side = 0; side < sides; side++) {
            Blade blade = leaving_blade(leaving, side);
            if (!blade_clears(&blade, &staying, least) || !blade_clears(&staying, &blade, least)) {
                return false;
            }
        }
    }
    return true;
}
