#include "contact/yield/release.h"

/* No collider is dented by more than this share of its size: it would be turned inside out. */
static const double DEEPEST_OWN_SHARE = 0.3;

/* The share of the deepest offset from which the rest of a dent goes with its deepest point. */
static const double RELEASED_RIM = 0.1;

typedef struct Releasing {
    Kinematic *kinematic;
    const ReleaseJob *job;
    const Move *move;
    Detector *detector;
    double deepest;    /* m */
    bool spares_still; /* colliders that never move hold on */
    bool is_marked;    /* the kinematic's marks are those of what is overstretched */
    bool found;
    Vec3 place;
} Releasing;

/* A point that moves goes straight to its target, so through every object. */
static Status release_point(Releasing *releasing, int point, int node)
{
    int object = releasing->kinematic->is_mover.items[point]
                     ? ALL_OBJECTS
                     : surfaces_object_of(releasing->kinematic->surfaces, node);
    if (!detector_has_released(releasing->detector, point, object)) {
        releasing->found = true;
        releasing->place = releasing->move->from[node];
    }
    return detector_release(releasing->detector, point, object);
}

static Status release_colliders_of(Releasing *releasing, const Contact *contact)
{
    const Move *move = releasing->move;
    int node = int_min(contact->points[0], contact->points[3]);
    for (int corner = 0; corner < 4; corner++) {
        int point = contact->points[corner];
        if (point >= move->node_count &&
            (releasing->kinematic->is_mover.items[point] || !releasing->spares_still)) {
            TRY(release_point(releasing, point, node));
        }
    }
    return STATUS_OK;
}

/* A point's offset, over the most that it may have. */
static double depth_share(const Releasing *releasing, int point)
{
    const Kinematic *kinematic = releasing->kinematic;
    if (!kinematic->is_mover.items[point]) {
        return 0;
    }
    const Surfaces *surfaces = releasing->kinematic->surfaces;
    double size = surfaces->objects.items[surfaces_object_of(surfaces, point)].size;
    double deepest =
        size > 0 ? smaller(releasing->deepest, DEEPEST_OWN_SHARE * size) : releasing->deepest;
    return vec3_distance(releasing->move->to[point], kinematic->targets.items[point]) / deepest;
}

/* The whole of a dent goes at once, or its rim would be left as a spike. */
static Status release_dents(Releasing *releasing, const ContactObject *collider)
{
    const TriangleArray *faces = &collider->tessellation.faces;
    for (bool spreads = true; spreads;) {
        spreads = false;
        for (int side = 0; side < 3 * faces->count; side++) {
            const int *corners = faces->items[side / 3].corners;
            int point = collider->first_point + corners[side % 3];
            int next = collider->first_point + corners[(side + 1) % 3];
            if (detector_has_released(releasing->detector, point, ALL_OBJECTS) &&
                !detector_has_released(releasing->detector, next, ALL_OBJECTS) &&
                depth_share(releasing, next) > RELEASED_RIM) {
                TRY(detector_release(releasing->detector, next, ALL_OBJECTS));
                spreads = true;
            }
        }
    }
    return STATUS_OK;
}

static void count_deep_points(void *context, int first, int end, void *count)
{
    const Releasing *releasing = context;
    const Kinematic *kinematic = releasing->kinematic;
    for (int index = first; index < end; index++) {
        int point = kinematic->movers.items[index];
        Vec3 offset = vec3_sub(releasing->move->to[point], kinematic->targets.items[point]);
        *(double *)count += vec3_length_squared(offset) > 0 && depth_share(releasing, point) > 1;
    }
}

static Status release_deep_points(Releasing *releasing)
{
    const ContactArray *contacts = releasing->job->contacts;
    const Surfaces *surfaces = releasing->kinematic->surfaces;
    for (int index = 0; index < contacts->count; index++) {
        const Contact *contact = &contacts->items[index];
        if (contact_squeeze(&releasing->kinematic->squeezes, contact) == SQUEEZE_NONE) {
            continue;
        }
        double share = 0;
        for (int corner = 0; corner < 4; corner++) {
            share = larger(share, depth_share(releasing, contact->points[corner]));
        }
        if (share > 1) {
            TRY(release_colliders_of(releasing, contact));
        }
    }
    for (int index = surfaces->soft_count; releasing->found && index < surfaces->objects.count;
         index++) {
        TRY(release_dents(releasing, &surfaces->objects.items[index]));
    }
    return STATUS_OK;
}

static Status mark_overstretched(const Releasing *releasing)
{
    ByteArray *marks = &releasing->kinematic->marks;
    const OverstretchTest *test = &releasing->job->overstretch;
    TRY(array_resize_zeroed(marks, releasing->kinematic->is_mover.count));
    test->mark(test->context, releasing->move->to, marks->items);
    return STATUS_OK;
}

static Status release_hard_pushes(Releasing *releasing, bool is_stuck)
{
    Kinematic *kinematic = releasing->kinematic;
    const Constraints *constraints = releasing->job->constraints;
    for (int index = 0; index < constraints->count; index++) {
        const Contact *contact = &constraints->contacts[index];
        const int *points = contact->points;
        if (constraint_push(constraints, index) <= constraint_most_squeeze(constraints, index) ||
            int_max(points[0], points[3]) < releasing->move->node_count) {
            continue;
        }
        TRY(releasing->is_marked ? STATUS_OK : mark_overstretched(releasing));
        releasing->is_marked = true;
        const uint8_t *marks = kinematic->marks.items;
        if (is_stuck || marks[points[0]] | marks[points[1]] | marks[points[2]] | marks[points[3]]) {
            TRY(release_colliders_of(releasing, contact));
        }
    }
    return STATUS_OK;
}

static Status release_stuck(Releasing *releasing)
{
    const ContactArray *contacts = releasing->job->contacts;
    TRY(release_hard_pushes(releasing, true));
    for (int index = 0; index < contacts->count; index++) {
        const Contact *contact = &contacts->items[index];
        TRY(contact_is_blocked(contact) ? release_colliders_of(releasing, contact) : STATUS_OK);
    }
    return STATUS_OK;
}

/* What moves lets go first, so that cloth is not pushed through a floor. */
static Status release(Releasing *releasing, bool is_stuck)
{
    const Kinematic *kinematic = releasing->kinematic;
    double deep = 0;
    pool_sum(releasing->move->pool, kinematic->squeezes.any ? kinematic->movers.count : 0,
             MOVERS_PER_CHUNK, count_deep_points, releasing, &deep);
    TRY(deep > 0 ? release_deep_points(releasing) : STATUS_OK);
    for (int turn = 0; turn < 2 && !releasing->found; turn++) {
        releasing->spares_still = turn == 0;
        TRY(is_stuck ? release_stuck(releasing) : release_hard_pushes(releasing, false));
    }
    return STATUS_OK;
}

Status release_find(Detector *detector, Kinematic *kinematic, const ReleaseJob *job, bool *found,
                    Vec3 *place)
{
    Releasing releasing = {.kinematic = kinematic,
                           .job = job,
                           .move = job->move,
                           .detector = detector,
                           .deepest = kinematic_deepest_offset(kinematic)};
    if (kinematic->movers.count > 0 && surfaces_collider_count(&detector->surfaces) > 0) {
        TRY(release(&releasing, job->is_stuck));
    }
    *found = releasing.found;
    *place = releasing.found ? releasing.place : *place;
    return STATUS_OK;
}

void release_aim(const Detector *detector, const Kinematic *kinematic, const Move *move)
{
    for (int index = 0; detector->released.count > 0 && index < kinematic->movers.count; index++) {
        int point = kinematic->movers.items[index];
        if (detector_has_released(detector, point, ALL_OBJECTS)) {
            move->to[point] = kinematic->targets.items[point];
        }
    }
}
