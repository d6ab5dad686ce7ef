#include "contact/search/narrow.h"

#include <string.h>

#include "contact/geometry/gap.h"
#include "contact/geometry/ghosts.h"
#include "contact/geometry/time_of_impact.h"

/* Neighbours at rest are two of their gaps apart, so a longer reach would list them all. */
static const double NEIGHBOUR_REACH = 1.5;
/* m: added to a clearance that is about to be found, to leave it out of a minimum. */
static const float UNKNOWN = 1e30F;
/* Floats place a pair well enough if they are off by under this share of its distance. */
static const float MOST_ERROR = 1e-3F;
/* A share of the gap, just over the floor. Nearer ghosts are listed, as their normals say little.
 */
static const double NEAREST_GHOST = 0.15;

static bool is_cloth(const Surfaces *surfaces, int object)
{
    return surfaces->objects.items[object].is_sheet && surfaces->objects.items[object].radius == 0;
}

Meeting meeting_of(const Surfaces *surfaces, int patch, Link *link)
{
    const Patch *own = &surfaces->patches.items[patch];
    const Patch *other = &surfaces->patches.items[link->other];
    bool both_soft = surfaces_is_soft(surfaces, other->object);
    bool varies = surfaces->objects.items[own->object].traits.count > 0 ||
                  surfaces->objects.items[other->object].traits.count > 0;
    return (Meeting){
        .link = link,
        .own = own,
        .other = other,
        .own_first = surfaces->objects.items[own->object].first_point,
        .other_first = surfaces->objects.items[other->object].first_point,
        .both_soft = both_soft,
        .drops_ghosts = !varies && is_cloth(surfaces, own->object) &&
                        (!both_soft || is_cloth(surfaces, other->object)),
        .varies = varies,
        .thickness = surfaces_thickness(surfaces, own->object, other->object),
        .friction = surfaces_friction(surfaces, own->object, other->object),
        .key = patches_key(patch, link->other),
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

/* Writes the points of the pair that a code names. */
static inline void name_pair(const Meeting *meeting, PairCode code, int points[4])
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
        break;
    case OWN_POINT_OTHER_FACE:
        name_point_and_face(own, own_first, first, other, other_first, second, points);
        break;
    default:
#pragma GCC unroll 2
        for (int end = 0; end < 2; end++) {
            points[end] = own_first + own->points[own->edges[end][second]];
            points[2 + end] = other_first + other->points[other->edges[end][first]];
        }
    }
}

/* Between soft objects, the finer side sets how many pairs there are, and so what each stands for.
 */
static inline double pair_area(const Meeting *meeting, PairCode code)
{
    const Patch *own = meeting->own;
    const Patch *other = meeting->other;
    const float *const own_areas[] = {own->face_areas, own->point_areas, own->edge_areas};
    const float *const other_areas[] = {other->point_areas, other->face_areas, other->edge_areas};
    PairRole role = pair_code_role(code);
    int own_side = role != OWN_POINT_OTHER_FACE;
    double area = own_areas[role][pair_code_element(code, own_side)];
    return meeting->both_soft ? smaller(area, other_areas[role][pair_code_element(code, !own_side)])
                              : area;
}

static inline double reach_distance(const Meeting *meeting, double widest, double reach)
{
    return smaller(reach * smaller(widest, meeting->thickness), NEIGHBOUR_REACH * widest);
}

/* The slow path, for a pair that its last normal does not keep apart all the way. */
static void follow_move(const SweptPoints *move, PairKind kind, Contact *contact)
{
    Vec3 from[4];
    Vec3 to[4];
    bool moves = false;
    for (int point = 0; point < 4; point++) {
        from[point] = move->from[contact->points[point]];
        to[point] = move->to[contact->points[point]];
        moves = moves || vec3_length_squared(vec3_sub(to[point], from[point])) > 0;
    }
    Closest stop;
    contact->time_of_impact = pair_time_of_impact(kind, from, to, contact->gap, &stop);
    if (contact->time_of_impact == 1) {
        return;
    }
    /* Even a pair that coincides may stay where it is, so that stopping always frees a move. */
    contact->time_of_impact = moves ? contact->time_of_impact : 1;
    contact->normal = stop.normal;
    contact->distance = 0;
    for (int point = 0; point < 4; point++) {
        contact->weights[point] = stop.weights[point];
        contact->distance +=
            stop.weights[point] * vec3_dot(stop.normal, vec3_sub(to[point], to[0]));
    }
}

static void measure_in_doubles(const Vec3 *points, PairKind kind, Contact *contact)
{
    const int *own = contact->points;
    Closest closest = pair_closest(
        kind, (Vec3[]){points[own[0]], points[own[1]], points[own[2]], points[own[3]]});
    memcpy(contact->weights, closest.weights, sizeof contact->weights);
    contact->normal = closest.normal;
    contact->distance = closest.distance;
}

/* Gives a distance that the true one is not over, so that no cached clearance can contradict it. */
static inline double read_measures(const SweptPoints *move, PairKind kind, const PairQueue *queue,
                                   int slot, Contact *contact)
{
    memcpy(contact->points, queue->points[slot], sizeof contact->points);
    if (!(queue->errors[slot] < MOST_ERROR * queue->distances[slot])) {
        measure_in_doubles(move->to, kind, contact);
        return contact->distance;
    }
#pragma GCC unroll 4
    for (int point = 0; point < 4; point++) {
        contact->weights[point] = queue->weights[point][slot];
    }
    contact->normal =
        vec3(queue->normals[0][slot], queue->normals[1][slot], queue->normals[2][slot]);
    contact->distance = queue->distances[slot];
    return contact->distance + queue->errors[slot];
}

/* Dropping a float's lower half rounds towards zero, and a drift is never less than that. Against a
 * drift, which is not negative, these compare as the floats do. */
static inline int16_t upper_half(float value)
{
    int32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return (int16_t)(bits >> 16);
}

static inline float from_upper_half(int half)
{
    uint32_t bits = (uint32_t)half << 16;
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline void note_clearance(Link *link, Candidate *candidate, double clearance)
{
    float value = (float)(CLEARANCE_SHARE * (link->drift + clearance));
    candidate->clear_until = upper_half(value);
    link->clear_until = value < link->clear_until ? value : link->clear_until;
}

static inline bool is_ghost(const SweptPoints *move, const Meeting *meeting, PairCode code,
                            const Contact *contact)
{
    if (contact->ghosts == 0 || contact->distance < NEAREST_GHOST * contact->gap) {
        return false;
    }
    const Patch *faced =
        pair_code_role(code) == OTHER_POINT_OWN_FACE ? meeting->own : meeting->other;
    return pair_code_kind(code) == PAIR_EDGE_EDGE
               ? edges_are_ghost(contact)
               : face_is_ghost(contact, &move->surfaces->objects.items[faced->object], move->to);
}

/* Fills in `contact` whether or not the pair is one, since a branch on that would be taken at
 * random, and returns whether it is. */
static inline bool judge(const Narrower *narrower, const Waiting *waiting, Contact *contact)
{
    const SweptPoints *move = narrower->move;
    const Meeting *meeting = &narrower->meetings[waiting->meeting];
    Candidate *candidate = waiting->candidate;
    PairKind kind = pair_code_kind(candidate->code);
    const PairQueue *queue = &narrower->queues[waiting->queue];
    double least = queue->least[waiting->slot];
    if (meeting->own->object == meeting->other->object && candidate->widest_gap == 0) {
        candidate->widest_gap =
            (float)widest_gap(&move->surfaces->objects.items[meeting->own->object], kind,
                              queue->points[waiting->slot], meeting->thickness);
    }
    double widest = candidate->widest_gap > 0 ? candidate->widest_gap : INFINITY;
    contact->friction = meeting->friction;
    if (meeting->varies) {
        PairTraits traits =
            surfaces_pair_traits(move->surfaces, meeting->own->object, meeting->other->object,
                                 (int)kind, queue->points[waiting->slot]);
        widest = smaller(widest, traits.thickness);
        contact->friction = traits.friction;
    }
    note_clearance(meeting->link, candidate, least - reach_distance(meeting, widest, 1));

    double at_most = read_measures(move, kind, queue, waiting->slot, contact);
    contact->key = meeting->key | candidate->code;
    contact->gap = smaller(widest, meeting->thickness);
    contact->time_of_impact = 1;
    contact->area = pair_area(meeting, candidate->code);
    /* Among neighbours each pair has a gap of its own, so a nearer one may not push. */
    bool has_whole_gap = candidate->widest_gap == 0 || candidate->widest_gap >= meeting->thickness;
    contact->ghosts = (meeting->drops_ghosts & has_whole_gap) * USUAL_GHOSTS;
    if (least < FLOOR_SHARE * contact->gap) {
        follow_move(move, kind, contact);
        if (contact->time_of_impact < 1) {
            return true;
        }
    }
    return at_most < reach_distance(meeting, widest, move->reach) &&
           !is_ghost(move, meeting, candidate->code, contact);
}

/* Most pairs are out of reach all the way, and need only their clearance. Keeps the rest waiting,
 * with no branch, and returns their number. */
static int dismiss_far_pairs(Narrower *narrower)
{
    int kept = 0;
    for (int index = 0; index < narrower->waiting_count; index++) {
        Waiting waiting = narrower->waiting[index];
        const Meeting *meeting = &narrower->meetings[waiting.meeting];
        double clearance = narrower->queues[waiting.queue].least[waiting.slot] - meeting->thickness;
        bool near = !(clearance > 0);
        note_clearance(meeting->link, waiting.candidate, clearance + near * (double)UNKNOWN);
        narrower->waiting[kept] = waiting;
        kept += near;
    }
    return kept;
}

static void empty_queues(Narrower *narrower)
{
    narrower->meeting_count = 0;
    narrower->waiting_count = 0;
    narrower->queues[0].count = 0;
    narrower->queues[1].count = 0;
}

void narrow_begin(Narrower *narrower, const SweptPoints *move, MeasureFunction *measure,
                  ContactArray *contacts)
{
    narrower->move = move;
    narrower->measure = measure;
    narrower->contacts = contacts;
    contacts->count = 0;
    empty_queues(narrower);
}

Status narrow_flush(Narrower *narrower)
{
    if (narrower->waiting_count == 0) {
        return STATUS_OK;
    }
    const SweptPoints *move = narrower->move;
    narrower->measure(PAIR_POINT_FACE, move->from, move->to, &narrower->queues[0]);
    narrower->measure(PAIR_EDGE_EDGE, move->from, move->to, &narrower->queues[1]);
    int near_count = dismiss_far_pairs(narrower);
    Contact found[QUEUE_PAIRS];
    int count = 0;
    for (int index = 0; index < near_count; index++) {
        count += judge(narrower, &narrower->waiting[index], &found[count]);
    }
    empty_queues(narrower);
    return array_append(narrower->contacts, found, count);
}

/* Queues as many of a link's due candidates as there is room for, and returns their number. */
static int queue_candidates(Narrower *narrower, int patch, Link *link, Candidate *const *due,
                            int count)
{
    uint8_t number = (uint8_t)narrower->meeting_count++;
    const Meeting meeting = meeting_of(narrower->move->surfaces, patch, link);
    narrower->meetings[number] = meeting;
    int taken = int_min(count, QUEUE_PAIRS - narrower->waiting_count);
    Waiting *waiting = narrower->waiting + narrower->waiting_count;
    for (int entry = 0; entry < taken; entry++) {
        PairCode code = due[entry]->code;
        uint8_t queue = (uint8_t)(pair_code_kind(code) - 1);
        uint8_t slot = (uint8_t)narrower->queues[queue].count++;
        name_pair(&meeting, code, narrower->queues[queue].points[slot]);
        waiting[entry] = (Waiting){due[entry], number, queue, slot};
    }
    narrower->waiting_count += taken;
    return taken;
}

Status narrow_add_link(Narrower *narrower, int patch, Link *link, Candidate *candidates)
{
    Candidate *due[MOST_PAIR_CODES];
    int count = 0;
    const int drift = upper_half(link->drift);
    const int never = upper_half(INFINITY);
    int soonest = never;
    for (int index = 0, end = link->candidate_count; index < end; index++) {
        int clear_until = candidates[index].clear_until;
        int is_due = drift >= clear_until;
        due[count] = &candidates[index];
        count += is_due;
        soonest = int_min(clear_until + (-is_due & (never - clear_until)), soonest);
    }
    link->clear_until = from_upper_half(soonest);
    for (int next = 0; next < count;) {
        if (narrower->waiting_count == QUEUE_PAIRS || narrower->meeting_count == MOST_MEETINGS) {
            TRY(narrow_flush(narrower));
        }
        next += queue_candidates(narrower, patch, link, due + next, count - next);
    }
    return STATUS_OK;
}
