#include "cloth/contact/search/narrow.h"

#include <float.h>
#include <string.h>

#include "cloth/contact/geometry/advance.h"
#include "cloth/contact/geometry/gap.h"

enum {
    PATCH_BITS = 26
};

/* Neighbours at rest are two of their gaps apart, so a longer reach would list them all. */
static const double NEIGHBOUR_REACH = 1.5;
/* Keeps a cached clearance on the safe side of its rounding to a float. */
static const double CLEARANCE_SHARE = 0.999;

static inline Meeting meeting_of(const SweptPoints *move, int patch, Link *link)
{
    const Surfaces *surfaces = move->surfaces;
    const Patch *own = &surfaces->patches.items[patch];
    const Patch *other = &surfaces->patches.items[link->other];
    return (Meeting){
        .link = link,
        .own = own,
        .other = other,
        .own_first = surfaces->objects.items[own->object].first_point,
        .other_first = surfaces->objects.items[other->object].first_point,
        .both_cloth = surfaces_is_soft(surfaces, other->object),
        .thickness = surfaces_thickness(surfaces, own->object, other->object),
        .friction = surfaces_friction(surfaces, own->object, other->object),
        .key = ((uint64_t)patch << PATCH_BITS | (uint64_t)link->other) << PAIR_CODE_BITS,
    };
}

static inline void name_point_and_face(const Patch *pointed, int point_first, int place,
                                       const Patch *faced, int face_first, int face, int points[4])
{
    points[0] = point_first + pointed->points[place];
#pragma GCC unroll 3
    for (int corner = 0; corner < 3; corner++) {
        points[1 + corner] = face_first + faced->points[faced->faces[corner][face]];
    }
}

/* Between cloths, the finer side sets how many pairs there are, and so what each stands for. */
static inline float pair_area(const Meeting *meeting, float own, float other)
{
    return meeting->both_cloth ? (float)smaller(own, other) : own;
}

/* Writes the points of the pair that a code names, and returns its area. */
static inline float name_pair(const Meeting *meeting, PairCode code, int points[4])
{
    const Patch *own = meeting->own;
    const Patch *other = meeting->other;
    int own_first = meeting->own_first;
    int other_first = meeting->other_first;
    int first = pair_code_element(code, 0);
    int second = pair_code_element(code, 1);
    switch (pair_code_role(code)) {
    case OTHER_POINT_OWN_FACE:
        name_point_and_face(other, other_first, first, own, own_first, second, points);
        return pair_area(meeting, own->face_areas[second], other->point_areas[first]);
    case OWN_POINT_OTHER_FACE:
        name_point_and_face(own, own_first, first, other, other_first, second, points);
        return pair_area(meeting, own->point_areas[first], other->face_areas[second]);
    default:
#pragma GCC unroll 2
        for (int end = 0; end < 2; end++) {
            points[end] = own_first + own->points[own->edges[end][second]];
            points[2 + end] = other_first + other->points[other->edges[end][first]];
        }
        return pair_area(meeting, own->edge_areas[second], other->edge_areas[first]);
    }
}

static inline double reach_distance(const Meeting *meeting, double widest, double reach)
{
    return smaller(reach * smaller(widest, meeting->thickness), NEIGHBOUR_REACH * widest);
}

/* The slow path, for a pair that its last normal does not keep apart all the way. */
static void follow_move(const SweptPoints *move, PairKind kind, Touch *touch)
{
    Vec3 from[4];
    Vec3 to[4];
    bool moves = false;
    for (int point = 0; point < 4; point++) {
        from[point] = move->from[touch->points[point]];
        to[point] = move->to[touch->points[point]];
        moves = moves || vec3_length_squared(vec3_sub(to[point], from[point])) > 0;
    }
    Closest stop;
    touch->free_share = pair_free_share(kind, from, to, touch->gap, &stop);
    if (touch->free_share == 1) {
        return;
    }
    /* Even a pair that coincides may stay where it is, so that stopping always frees a move. */
    touch->free_share = moves ? touch->free_share : 1;
    touch->normal = stop.normal;
    touch->distance = 0;
    for (int point = 0; point < 4; point++) {
        touch->weights[point] = stop.weights[point];
        touch->distance += stop.weights[point] * vec3_dot(stop.normal, vec3_sub(to[point], to[0]));
    }
}

static inline void read_measures(const PairQueue *queue, int slot, Touch *touch)
{
    memcpy(touch->points, queue->points[slot], sizeof touch->points);
#pragma GCC unroll 4
    for (int point = 0; point < 4; point++) {
        touch->weights[point] = queue->weights[point][slot];
    }
    touch->normal = vec3(queue->normals[0][slot], queue->normals[1][slot], queue->normals[2][slot]);
    touch->distance = queue->distances[slot];
}

/* Fills in `touch` whether or not the pair is one, since a branch on that would be taken at random,
 * and returns whether it is. */
static inline bool judge(const Narrower *narrower, const Meeting *meeting, const Waiting *waiting,
                         Touch *touch)
{
    const SweptPoints *move = narrower->move;
    Candidate *candidate = waiting->candidate;
    PairKind kind = pair_code_kind(candidate->code);
    const PairQueue *queue = &narrower->queues[kind - 1];
    double least = queue->least[waiting->slot];
    double farthest = move->widest_reach * meeting->thickness;
    if (meeting->own->object == meeting->other->object && candidate->widest_gap == 0 &&
        least <= farthest) {
        candidate->widest_gap = widest_gap(&move->surfaces->objects.items[meeting->own->object],
                                           kind, queue->points[waiting->slot], farthest);
    }
    double widest = candidate->widest_gap > 0 ? candidate->widest_gap : INFINITY;
    double clearance = least - reach_distance(meeting, widest, move->widest_reach);
    Link *link = meeting->link;
    candidate->clear_until = (float)(CLEARANCE_SHARE * (link->drift + clearance));
    link->clear_until = smaller(candidate->clear_until, link->clear_until);

    read_measures(queue, waiting->slot, touch);
    touch->key = meeting->key | candidate->code;
    touch->gap = smaller(widest, meeting->thickness);
    touch->free_share = 1;
    touch->area = waiting->area;
    touch->friction = meeting->friction;
    if (least < FLOOR_SHARE * touch->gap) {
        follow_move(move, kind, touch);
        if (touch->free_share < 1) {
            return true;
        }
    }
    return touch->distance < reach_distance(meeting, widest, move->reach);
}

void narrow_begin(Narrower *narrower, const SweptPoints *move, MeasureFunction *measure)
{
    narrower->move = move;
    narrower->measure = measure;
    narrower->meeting_count = 0;
    narrower->waiting_count = 0;
    narrower->queues[0].count = 0;
    narrower->queues[1].count = 0;
}

Status narrow_finish(Narrower *narrower)
{
    const SweptPoints *move = narrower->move;
    narrower->measure(PAIR_POINT_FACE, move->from, move->to, &narrower->queues[0]);
    narrower->measure(PAIR_EDGE_EDGE, move->from, move->to, &narrower->queues[1]);
    int next = 0;
    for (int index = 0; index < narrower->meeting_count; index++) {
        const Meeting *meeting = &narrower->meetings[index];
        TouchArray *touches = &meeting->link->touches;
        if (touches->count + meeting->waiting_end - next > touches->capacity) {
            TRY(array_reserve(touches, touches->count + meeting->waiting_end - next));
        }
        Touch *touch = touches->items + touches->count;
        for (; next < meeting->waiting_end; next++) {
            touch += judge(narrower, meeting, &narrower->waiting[next], touch);
        }
        touches->count = (int)(touch - touches->items);
    }
    narrow_begin(narrower, move, narrower->measure);
    return STATUS_OK;
}

/* Queues as many of a link's due candidates as there is room for, and returns their number. */
static int queue_candidates(Narrower *narrower, int patch, Link *link, const uint16_t *due,
                            int count)
{
    Meeting *meeting = &narrower->meetings[narrower->meeting_count++];
    *meeting = meeting_of(narrower->move, patch, link);
    int taken = int_min(count, QUEUE_PAIRS - narrower->waiting_count);
    Waiting *waiting = narrower->waiting + narrower->waiting_count;
    for (int entry = 0; entry < taken; entry++) {
        Candidate *candidate = &link->candidates.items[due[entry]];
        PairQueue *queue = &narrower->queues[pair_code_kind(candidate->code) - 1];
        int slot = queue->count++;
        waiting[entry] =
            (Waiting){candidate, slot, name_pair(meeting, candidate->code, queue->points[slot])};
    }
    narrower->waiting_count += taken;
    meeting->waiting_end = narrower->waiting_count;
    return taken;
}

Status narrow_add_link(Narrower *narrower, int patch, Link *link)
{
    uint16_t due[MOST_PAIR_CODES];
    int count = 0;
    double soonest = INFINITY;
    for (int index = 0; index < link->candidates.count; index++) {
        double clear_until = link->candidates.items[index].clear_until;
        bool is_due = link->drift >= clear_until;
        due[count] = (uint16_t)index;
        count += is_due;
        soonest = smaller(clear_until + is_due * (double)FLT_MAX, soonest); /* with no branch */
    }
    link->clear_until = soonest;
    for (int next = 0; next < count;) {
        if (narrower->waiting_count == QUEUE_PAIRS || narrower->meeting_count == MOST_MEETINGS) {
            TRY(narrow_finish(narrower));
        }
        next += queue_candidates(narrower, patch, link, due + next, count - next);
    }
    return STATUS_OK;
}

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

Status narrow_test_plane(const SweptPoints *move, int patch, Link *link)
{
    link->touches.count = 0;
    Meeting meeting = meeting_of(move, patch, link);
    int plane = meeting.other_first;
    Vec3 start_normal = plane_normal(move->from + plane);
    Vec3 end_normal = plane_normal(move->to + plane);
    double lowest = INFINITY;
    for (uint32_t places = meeting.own->own_points; places; places &= places - 1) {
        int place = __builtin_ctz(places);
        int node = meeting.own_first + meeting.own->points[place];
        double start = vec3_dot(start_normal, vec3_sub(move->from[node], move->from[plane]));
        double end = vec3_dot(end_normal, vec3_sub(move->to[node], move->to[plane]));
        lowest = smaller(smaller(start, end), lowest);
        double share = share_over_plane(meeting.thickness, start, end);
        if (share < 1 || end < move->reach * meeting.thickness) {
            Touch touch = {
                .key = meeting.key | pair_code(OWN_POINT_OTHER_FACE, place, 0),
                .points = {node, plane, plane + 1, plane + 2},
                .normal = end_normal,
                .gap = meeting.thickness,
                .distance = end,
                .free_share = share,
                .area = meeting.own->point_areas[place],
                .friction = meeting.friction,
            };
            weigh_foot(move->to[node], move->to + plane, end_normal, touch.weights);
            TRY(array_push(&link->touches, touch));
        }
    }
    /* A plane that turns moves farther than its three points do. */
    bool moves = move->surfaces->objects.items[meeting.other->object].moves;
    link->room = moves ? 0 : larger(lowest - move->widest_reach * meeting.thickness, 0);
    link->drift = 0;
    return STATUS_OK;
}
