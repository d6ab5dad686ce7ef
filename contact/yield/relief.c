#include "contact/yield/relief.h"

enum {
    PASSES = 8,
    PROJECTIONS_PER_CHUNK = 64,
    POINTS_PER_CHUNK = 2048,
};

/* Shares of the gap to which a collider presses: at first, and deep in a dent. The barrier pushes
 * cotton there with about 0.5 and 2 kPa, so a grip holds better the harder it presses. */
static const double LIGHT_SEPARATION = 0.65;
static const double FIRM_SEPARATION = 0.5;
/* A face that spans this many pairs gives way as a whole, to the few that stand highest, and so
 * presses those to this share for the same pressure. */
static const double COARSE_AREAS = 100;
static const double COARSE_SEPARATION = 0.3;
/* SurfaceMaterial that is open to view presses to this share, and moves this much as readily as
 * other skin, so that dents form where they are hidden. */
static const double IN_VIEW_SEPARATION = 0.25;
static const double IN_VIEW_GIVE = 0.1;
/* In gaps: the depth of a dent that is half way from the one to the other. */
static const double HALF_FIRM_DEPTH = 1;

/* Nothing in a pair of rigid things gives, and it presses far harder at this share. */
static const double RIGID_SEPARATION = 0.8;

/* A share of the gap. A pair that starts too close is parted by this much in a step. */
static const double PARTING = 0.1;
/* A share of the gap, just over the floor. A pin that starts nearer to a surface than pins come by
 * themselves was put there, and stays at its distance down to this. */
static const double NEAREST_PIN = 0.15;

/* A share of the gap: how much more than its sides have closed a squeeze is eased at a time. */
static const double SPARE_RELIEF = 0.5;

/* Points with next to no weight in a pair are not thrown far for it. */
static const double LEAST_COMPLIANCE = 0.2;

void relief_free(Relief *relief)
{
    array_free(&relief->projections, &relief->shifts, &relief->is_shifted);
    visibility_free(&relief->visibility);
}

static double dent_depth(const ReliefJob *job, const Contact *contact)
{
    double depth = 0;
    for (int corner = 0; corner < 4; corner++) {
        int point = contact->points[corner];
        if (point >= job->move->node_count) {
            depth = larger(depth, vec3_distance(job->move->to[point], job->targets[point]));
        }
    }
    return depth;
}

/* From 0 for a collider's side that is as fine as the cloth, to 1 for one that is far coarser. */
static double coarseness(const ReliefJob *job, const Contact *contact, int side)
{
    const Vec3 *targets = job->targets;
    const int *points = contact->points + (side == 0 ? 0 : 2);
    if (contact_side_of(contact, 1) != 0 && side == 0) { /* a point */
        return 0;
    }
    double areas =
        vec3_length_squared(vec3_sub(targets[points[0]], targets[points[1]])) / contact->area;
    return smoothstep(areas / COARSE_AREAS);
}

static double wanted_separation(const ReliefJob *job, const Contact *contact)
{
    double start = vec3_length(contact_offset(contact, job->move->from));
    if (contact_is_rigid(contact, job->move)) {
        return smaller(RIGID_SEPARATION * contact->gap, start + PARTING * contact->gap);
    }
    Support supports[2] = {contact_support(contact, job->move, 0),
                           contact_support(contact, job->move, 1)};
    if (supports[0] != SUPPORT_NONE && supports[1] != SUPPORT_NONE) {
        return clamped(start, NEAREST_PIN * contact->gap, FIRM_SEPARATION * contact->gap);
    }
    double firmness = 1;
    double firm = FIRM_SEPARATION;
    if (supports[0] == SUPPORT_COLLIDER || supports[1] == SUPPORT_COLLIDER) {
        double depth = dent_depth(job, contact);
        firmness = depth / (depth + HALF_FIRM_DEPTH * contact->gap);
        firm +=
            coarseness(job, contact, supports[1] == SUPPORT_COLLIDER) * (COARSE_SEPARATION - firm);
    }
    double share = LIGHT_SEPARATION + firmness * (firm - LIGHT_SEPARATION);
    return smaller(share * contact->gap, start + PARTING * contact->gap);
}

/* The point that stands for this one, or -1 if it does not give way. A collider gives way only to
 * another, so that a pin never dents one. A rigid body's pins give way together, as its last node.
 */
static int yielding_point(const ReliefJob *job, int point, Squeeze squeeze)
{
    const RigidMove *body = point_rigid(job->move, point);
    if (body && (body->freedom == FREEDOM_NONE || !point_is_free(job->move, point))) {
        bool is_squeezed = job->squeezes->nodes.items[point] != SQUEEZE_NONE;
        return is_squeezed ? body->end - 1 : -1;
    }
    if (point_is_free(job->move, point)) {
        return job->cloth_follows && !body ? point : -1;
    }
    if (point < job->move->node_count) {
        return job->squeezes->nodes.items[point] != SQUEEZE_NONE ? point : -1;
    }
    const Surfaces *surfaces = job->surfaces;
    const ContactObject *collider = &surfaces->objects.items[surfaces_object_of(surfaces, point)];
    return collider->moves && squeeze == SQUEEZE_BY_COLLIDERS
               ? collider->first_point + collider->twins.items[point - collider->first_point]
               : -1;
}

/* An iterate may be deep in a collider because it is far from solved, not for want of room. */
static double most_relief(const ReliefJob *job, const Contact *contact)
{
    double closing = 0;
    for (int corner = 0; corner < 4; corner++) {
        int point = contact->points[corner];
        if (point < job->move->node_count && job->squeezes->nodes.items[point] != SQUEEZE_NONE) {
            closing = larger(closing, job->squeezes->pinches.items[point].closing);
        }
    }
    return closing + SPARE_RELIEF * contact->gap;
}

static void add_weight(Projection *projection, int point, double weight)
{
    int place = 0;
    while (place < projection->count && projection->points[place] != point) {
        place++;
    }
    projection->count = int_max(projection->count, place + 1);
    projection->points[place] = point;
    projection->weights[place] += weight;
}

typedef struct Relieving {
    Relief *relief;
    const ReliefJob *job;
} Relieving;

static const Contact *squeezed_contact(const ReliefJob *job, int index)
{
    return &job->contacts->items[job->squeezes->contacts.items[index]];
}

static void weigh_projections(void *context, int first, int end)
{
    const Relieving *relieving = context;
    const ReliefJob *job = relieving->job;
    for (int index = first; index < end; index++) {
        const Contact *contact = squeezed_contact(job, index);
        Squeeze squeeze = contact_squeeze(job->squeezes, contact);
        Projection *projection = &relieving->relief->projections.items[index];
        *projection = (Projection){.normal = contact->normal};
        for (int corner = 0; corner < 4; corner++) {
            int point = yielding_point(job, contact->points[corner], squeeze);
            if (point >= 0 && contact->weights[corner] != 0) {
                add_weight(projection, point, contact->weights[corner]);
            }
        }
    }
}

static Status look_at_points(Relief *relief, const ReliefJob *job)
{
    for (int index = 0; index < relief->projections.count; index++) {
        const Projection *projection = &relief->projections.items[index];
        for (int place = 0; place < projection->count; place++) {
            TRY(visibility_ask(&relief->visibility, job->surfaces, projection->points[place]));
        }
    }
    return visibility_answer(&relief->visibility, job->surfaces, job->targets, job->move->pool);
}

static void aim_projection(const Visibility *visibility, const ReliefJob *job,
                           const Contact *contact, Projection *projection)
{
    double squares = 0;
    double in_view = 0; /* the share of the collider's side */
    for (int place = 0; place < projection->count; place++) {
        bool is_in_view = visibility_of(visibility, projection->points[place]);
        projection->gives[place] = is_in_view ? IN_VIEW_GIVE : 1;
        projection->compliance += projection->gives[place] * square(projection->weights[place]);
        in_view += is_in_view ? fabs(projection->weights[place]) : 0;
        squares += square(projection->weights[place]);
    }
    /* The rest is left to the free nodes. */
    double own_share = smaller(squares / LEAST_COMPLIANCE, 1);
    double wanted = wanted_separation(job, contact);
    wanted += !contact_is_rigid(contact, job->move) * in_view *
              smaller(IN_VIEW_SEPARATION * contact->gap - wanted, 0);
    double shortfall = wanted - contact->distance;
    projection->shortfall = own_share * smaller(shortfall, most_relief(job, contact));
}

static void aim_projections(void *context, int first, int end)
{
    const Relieving *relieving = context;
    Relief *relief = relieving->relief;
    for (int index = first; index < end; index++) {
        if (relief->projections.items[index].count > 0) {
            aim_projection(&relief->visibility, relieving->job,
                           squeezed_contact(relieving->job, index),
                           &relief->projections.items[index]);
        }
    }
}

static void drop_idle_projections(Relief *relief)
{
    int kept = 0;
    for (int index = 0; index < relief->projections.count; index++) {
        if (relief->projections.items[index].count > 0) {
            relief->projections.items[kept++] = relief->projections.items[index];
        }
    }
    relief->projections.count = kept;
}

static void project(Projection *projection, Vec3 *shifts)
{
    Vec3 shift = {0};
    for (int place = 0; place < projection->count; place++) {
        shift =
            vec3_add_scaled(shift, shifts[projection->points[place]], projection->weights[place]);
    }
    double lacking = projection->shortfall - vec3_dot(projection->normal, shift);
    double change = larger(lacking / projection->compliance, -projection->multiplier);
    projection->multiplier += change;
    for (int place = 0; place < projection->count && change != 0; place++) {
        Vec3 *own = &shifts[projection->points[place]];
        *own = vec3_add_scaled(*own, projection->normal,
                               change * projection->gives[place] * projection->weights[place]);
    }
}

static void shift_ends(void *context, int first, int end)
{
    const Relief *relief = ((const Relieving *)context)->relief;
    const ReliefJob *job = ((const Relieving *)context)->job;
    const Surfaces *surfaces = job->surfaces;
    for (int index = surfaces_object_of(surfaces, first), point = first; point < end; index++) {
        const ContactObject *object = &surfaces->objects.items[index];
        int last = int_min(end, object->first_point + object->tessellation.point_count);
        for (; object->moves && point < last; point++) {
            int twin = object->twins.count > 0
                           ? object->first_point + object->twins.items[point - object->first_point]
                           : point;
            twin = object->is_rigid ? job->move->rigids[index].end - 1 : twin;
            if (relief->is_shifted.items[twin] && !point_is_free(job->move, point)) {
                job->move->to[point] = vec3_add(job->move->to[point], relief->shifts.items[twin]);
            }
        }
        point = last;
    }
}

/* Few of a body's points take part, so only theirs are cleared. */
static Status start_shifts(Relief *relief, int point_count)
{
    TRY(array_resize(&relief->shifts, point_count));
    TRY(array_resize_zeroed(&relief->is_shifted, point_count));
    for (int index = 0; index < relief->projections.count; index++) {
        const Projection *projection = &relief->projections.items[index];
        for (int place = 0; place < projection->count; place++) {
            relief->shifts.items[projection->points[place]] = (Vec3){0};
            relief->is_shifted.items[projection->points[place]] = true;
        }
    }
    return STATUS_OK;
}

Status relief_apply(Relief *relief, const ReliefJob *job)
{
    Relieving relieving = {relief, job};
    int count = job->squeezes->contacts.count;
    TRY(array_resize(&relief->projections, count));
    pool_run(job->move->pool, count, PROJECTIONS_PER_CHUNK, weigh_projections, &relieving);
    TRY(look_at_points(relief, job));
    pool_run(job->move->pool, count, PROJECTIONS_PER_CHUNK, aim_projections, &relieving);
    drop_idle_projections(relief);
    TRY(start_shifts(relief, job->surfaces->point_count));
    for (int pass = 0; pass < PASSES; pass++) {
        for (int index = 0; index < relief->projections.count; index++) {
            project(&relief->projections.items[index], relief->shifts.items);
        }
    }
    pool_run(job->move->pool, job->surfaces->point_count, POINTS_PER_CHUNK, shift_ends, &relieving);
    return STATUS_OK;
}
