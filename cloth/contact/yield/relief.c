#include "cloth/contact/yield/relief.h"

#include "cloth/contact/sweeper.h"

enum {
    PASSES = 8
};

/* Shares of the gap to which a collider presses: at first, and deep in a dent. The barrier pushes
 * cotton there with about 0.5 and 2 kPa, so a grip holds better the harder it presses. */
static const double LIGHT_SEPARATION = 0.65;
static const double FIRM_SEPARATION = 0.5;
/* A face that spans this many pairs gives way as a whole, to the few that stand highest, and so
 * presses those to this share for the same pressure. */
static const double COARSE_AREAS = 100;
static const double COARSE_SEPARATION = 0.3;
/* Skin that is open to view presses to this share, and moves this much as readily as other skin, so
 * that dents form where they are hidden. */
static const double IN_VIEW_SEPARATION = 0.25;
static const double IN_VIEW_GIVE = 0.1;
/* In gaps: the depth of a dent that is half way from the one to the other. */
static const double HALF_FIRM_DEPTH = 1;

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
    array_free(&relief->constraints);
    array_free(&relief->shifts);
    cover_free(&relief->cover);
}

static double dent_depth(const ReliefJob *job, const Touch *touch)
{
    double depth = 0;
    for (int corner = 0; corner < 4; corner++) {
        int point = touch->points[corner];
        if (point >= job->move->node_count) {
            depth = larger(depth, vec3_distance(job->move->to[point], job->targets[point]));
        }
    }
    return depth;
}

/* From 0 for a collider's side that is as fine as the cloth, to 1 for one that is far coarser. */
static double coarseness(const ReliefJob *job, const Touch *touch, int side)
{
    const Vec3 *targets = job->targets;
    const int *points = touch->points + (side == 0 ? 0 : 2);
    if (touch_side_of(touch, 1) != 0 && side == 0) { /* a point */
        return 0;
    }
    double areas =
        vec3_length_squared(vec3_sub(targets[points[0]], targets[points[1]])) / touch->area;
    return smoothstep(areas / COARSE_AREAS);
}

static double wanted_separation(const ReliefJob *job, const Touch *touch)
{
    double start = vec3_length(touch_offset(touch, job->move->from));
    Support supports[2] = {touch_support(touch, job->move, 0), touch_support(touch, job->move, 1)};
    if (supports[0] != SUPPORT_NONE && supports[1] != SUPPORT_NONE) {
        return clamped(start, NEAREST_PIN * touch->gap, FIRM_SEPARATION * touch->gap);
    }
    double firmness = 1;
    double firm = FIRM_SEPARATION;
    if (supports[0] == SUPPORT_COLLIDER || supports[1] == SUPPORT_COLLIDER) {
        double depth = dent_depth(job, touch);
        firmness = depth / (depth + HALF_FIRM_DEPTH * touch->gap);
        firm +=
            coarseness(job, touch, supports[1] == SUPPORT_COLLIDER) * (COARSE_SEPARATION - firm);
    }
    double share = LIGHT_SEPARATION + firmness * (firm - LIGHT_SEPARATION);
    return smaller(share * touch->gap, start + PARTING * touch->gap);
}

/* The point that stands for this one, or -1 if it does not give way. A collider gives way only to
 * another, so that a pin never dents one. */
static int yielding_point(const ReliefJob *job, int point, Squeeze squeeze)
{
    if (point_is_free(job->move, point)) {
        return job->cloth_follows ? point : -1;
    }
    if (point < job->move->node_count) {
        return job->squeezes->nodes.items[point] != SQUEEZE_NONE ? point : -1;
    }
    const Surfaces *surfaces = &job->response->sweeper->surfaces;
    const Object *collider = &surfaces->objects.items[surfaces_object_of(surfaces, point)];
    return collider->moves && squeeze == SQUEEZE_BY_COLLIDERS
               ? collider->first_point + collider->twins.items[point - collider->first_point]
               : -1;
}

/* An iterate may be deep in a collider because it is far from solved, not for want of room. */
static double most_relief(const ReliefJob *job, const Touch *touch)
{
    double closing = 0;
    for (int corner = 0; corner < 4; corner++) {
        int point = touch->points[corner];
        if (point < job->move->node_count && job->squeezes->nodes.items[point] != SQUEEZE_NONE) {
            closing = larger(closing, job->squeezes->vices.items[point].closing);
        }
    }
    return closing + SPARE_RELIEF * touch->gap;
}

static void add_weight(Constraint *constraint, int point, double weight)
{
    int place = 0;
    while (place < constraint->count && constraint->points[place] != point) {
        place++;
    }
    constraint->count = int_max(constraint->count, place + 1);
    constraint->points[place] = point;
    constraint->weights[place] += weight;
}

static Status add_constraint(Relief *relief, const ReliefJob *job, const Touch *touch,
                             Squeeze squeeze)
{
    Constraint constraint = {.normal = touch->normal};
    for (int corner = 0; corner < 4; corner++) {
        int point = yielding_point(job, touch->points[corner], squeeze);
        if (point >= 0 && touch->weights[corner] != 0) {
            add_weight(&constraint, point, touch->weights[corner]);
        }
    }
    if (constraint.count == 0) {
        return STATUS_OK;
    }
    double squares = 0;
    double in_view = 0; /* the share of the collider's side */
    for (int place = 0; place < constraint.count; place++) {
        bool is_in_view = false;
        TRY(cover_test(&relief->cover, &job->response->sweeper->surfaces, job->targets,
                       constraint.points[place], &is_in_view));
        constraint.gives[place] = is_in_view ? IN_VIEW_GIVE : 1;
        constraint.compliance += constraint.gives[place] * square(constraint.weights[place]);
        in_view += is_in_view ? fabs(constraint.weights[place]) : 0;
        squares += square(constraint.weights[place]);
    }
    /* The rest is left to the free nodes. */
    double own_share = smaller(squares / LEAST_COMPLIANCE, 1);
    double wanted = wanted_separation(job, touch);
    wanted += in_view * smaller(IN_VIEW_SEPARATION * touch->gap - wanted, 0);
    double shortfall = wanted - touch->distance;
    constraint.shortfall = own_share * smaller(shortfall, most_relief(job, touch));
    return array_push(&relief->constraints, constraint);
}

static void project(Constraint *constraint, Vec3 *shifts)
{
    Vec3 shift = {0};
    for (int place = 0; place < constraint->count; place++) {
        shift =
            vec3_add_scaled(shift, shifts[constraint->points[place]], constraint->weights[place]);
    }
    double lacking = constraint->shortfall - vec3_dot(constraint->normal, shift);
    double change = larger(lacking / constraint->compliance, -constraint->multiplier);
    constraint->multiplier += change;
    for (int place = 0; place < constraint->count && change != 0; place++) {
        Vec3 *own = &shifts[constraint->points[place]];
        *own = vec3_add_scaled(*own, constraint->normal,
                               change * constraint->gives[place] * constraint->weights[place]);
    }
}

static void shift_ends(const Relief *relief, const ReliefJob *job)
{
    const Surfaces *surfaces = &job->response->sweeper->surfaces;
    for (int index = 0; index < surfaces->objects.count; index++) {
        const Object *object = &surfaces->objects.items[index];
        for (int own = 0; object->moves && own < object->tessellation.point_count; own++) {
            int point = object->first_point + own;
            int twin =
                object->twins.count > 0 ? object->first_point + object->twins.items[own] : point;
            if (!point_is_free(job->move, point)) {
                job->move->to[point] = vec3_add(job->move->to[point], relief->shifts.items[twin]);
            }
        }
    }
}

Status relief_apply(Relief *relief, const ReliefJob *job)
{
    const TouchArray *touches = &job->response->touches;
    relief->constraints.count = 0;
    for (int index = 0; index < touches->count; index++) {
        Squeeze squeeze = touch_squeeze(job->squeezes, &touches->items[index]);
        if (squeeze != SQUEEZE_NONE) {
            TRY(add_constraint(relief, job, &touches->items[index], squeeze));
        }
    }
    TRY(array_resize_zeroed(&relief->shifts, sweeper_point_count(job->response->sweeper)));
    for (int pass = 0; pass < PASSES; pass++) {
        for (int index = 0; index < relief->constraints.count; index++) {
            project(&relief->constraints.items[index], relief->shifts.items);
        }
    }
    shift_ends(relief, job);
    return STATUS_OK;
}
