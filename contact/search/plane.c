#include "contact/search/plane.h"

#include "contact/geometry/time_of_impact.h"

static Vec3 plane_normal(const Vec3 corners[3])
{
    return triangle_normal(corners[0], corners[1], corners[2]);
}

/* The weights are those of the node's foot on the plane, which may lie outside the triangle. */
static void weigh_foot(Vec3 node, const Vec3 corners[3], Vec3 normal, double weights[4])
{
    Vec3 offset = vec3_sub(node, corners[0]);
    Vec3 first = vec3_sub(corners[1], corners[0]);
    Vec3 second = vec3_sub(corners[2], corners[0]);
    double size = vec3_dot(normal, vec3_cross(first, second));
    double on_first = vec3_dot(normal, vec3_cross(offset, second)) / size;
    double on_second = vec3_dot(normal, vec3_cross(first, offset)) / size;
    weights[0] = 1;
    weights[1] = on_first + on_second - 1;
    weights[2] = -on_first;
    weights[3] = -on_second;
}

/* A plane has nothing to slip round, so only the ends of the move matter. */
static double share_over_plane(double gap, double start, double end)
{
    if (!(start > 0)) {
        return end == start;
    }
    double floor = pair_floor(gap, start);
    return end >= floor ? 1 : share_short_of(0, (start - floor) / (start - end));
}

Status plane_test_link(Narrower *narrower, int patch, Link *link)
{
    const SweptPoints *move = narrower->move;
    Meeting meeting = meeting_of(move->surfaces, patch, link);
    int plane = meeting.other_first;
    Vec3 start_normal = plane_normal(move->from + plane);
    Vec3 end_normal = plane_normal(move->to + plane);
    const PointTraits *traits = move->surfaces->objects.items[meeting.own->object].traits.items;
    double lowest = INFINITY;
    for (uint32_t places = meeting.own->own_points; places; places &= places - 1) {
        int place = __builtin_ctz(places);
        int node = meeting.own_first + meeting.own->points[place];
        double start = vec3_dot(start_normal, vec3_sub(move->from[node], move->from[plane]));
        double end = vec3_dot(end_normal, vec3_sub(move->to[node], move->to[plane]));
        lowest = smaller(smaller(start, end), lowest);
        double gap =
            meeting.varies ? traits[node - meeting.own_first].thickness : meeting.thickness;
        double share = share_over_plane(gap, start, end);
        if (share < 1 || end < move->reach * gap) {
            Contact contact = {
                .key = meeting.key | pair_code(OWN_POINT_OTHER_FACE, place, 0),
                .points = {node, plane, plane + 1, plane + 2},
                .normal = end_normal,
                .gap = gap,
                .distance = end,
                .time_of_impact = share,
                .area = meeting.own->point_areas[place],
                .friction = meeting.friction,
            };
            weigh_foot(move->to[node], move->to + plane, end_normal, contact.weights);
            TRY(narrow_flush(narrower)); /* what waits has earlier keys */
            TRY(array_push(narrower->contacts, contact));
        }
    }
    /* A plane that turns moves farther than its three points do. */
    bool moves = move->surfaces->objects.items[meeting.other->object].moves;
    double clearance = lowest - meeting.thickness;
    link->clear_until = moves ? 0 : (float)(CLEARANCE_SHARE * clearance);
    link->drift = 0;
    return STATUS_OK;
}
