#include "simulation/bodies/rebound.h"

/* Radii of a body that sound travels in a step. Under this, steps follow its vibration. */
static const double UNRESOLVED_CROSSINGS = 1;
/* A thin body bends far more slowly than that, so its change of velocity must also have been rigid,
 * but for this share of the energy. */
static const double MOST_DEFORMATION = 0.25;

/* m/s: a gentler impact would not bounce by a hair. */
static const double SLOWEST_IMPACT = 0.05;
/* Added to that: this share of a body's speed at its rim. A ball that rolls is not hit by each
 * facet of its mesh. */
static const double FACET_ANGLE = 0.4;

/* m/s: a sweep that changes a pair's speed by less leaves its neighbours as they are. */
static const double NEGLIGIBLE_CHANGE = 1e-4;

enum {
    SWEEPS = 32
};

typedef struct Rebounding {
    bool is_measured, is_rigid;
    RigidBlock inertia, mobility;
    Twist before, now; /* about its pivot */
    Twist change;
    int stirred_until; /* the last sweep that must look at its pairs */
} Rebounding;

typedef ARRAY(Rebounding) ReboundingArray;

/* A pair that pushes, between rigid bodies or one and a collider. */
typedef struct Impact {
    Rebounding *sides[2]; /* NULL for a collider, or a body that its pins hold still */
    Twist wrenches[2];    /* of a unit impulse */
    Twist responses[2];   /* to it */
    double mobility;      /* m/s for each N s */
    double shortfall;     /* m/s: of its parting speed */
    double least;         /* N s: the impulse that would take back its push */
    double impulse;
    double driving; /* m/s: how fast a NULL side comes on */
} Impact;

typedef ARRAY(Impact) ImpactArray;

typedef struct Job {
    const Bodies *bodies;
    Packed *packed;
    const Move *move;
    double length;
} Job;

/* Steps do not shorten for a body that is too damped to ring. */
static bool is_unresolved(const Job *job, const Body *body)
{
    const PackedObject *object = &job->packed->objects.items[body->object];
    return object->is_rigid ||
           (object->restitution > 0 &&
            (isinf(object->shortest_step) ||
             object->wave_speed * job->length > UNRESOLVED_CROSSINGS * body_radius(body)));
}

static Twist about_pivot(const Body *body, const Momenta *momenta)
{
    Twist twist = body_twist_of(body, momenta);
    return (Twist){twist_at(twist, vec3_sub(body->pivot, body->centre)), twist.angular};
}

static void measure(const Job *job, const Body *body, Rebounding *own)
{
    const Packed *packed = job->packed;
    Momenta now = {0};
    Momenta change = {0};
    Cloud masses = {0};
    FOR_EACH_MEMBER (job->bodies, body, node) {
        double mass = packed->masses.items[node];
        Vec3 arm = vec3_sub(packed->positions.items[node], body->centre);
        Vec3 velocity = packed->velocities[VELOCITY_NOW].items[node];
        momenta_add(&now, mass, arm, velocity);
        momenta_add(&change, mass, arm,
                    vec3_sub(velocity, packed->velocities[VELOCITY_BEFORE].items[node]));
        cloud_add(&masses, mass, vec3_sub(packed->positions.items[node], body->pivot));
    }
    RigidBlock inertia = {0};
    rigid_block_add_cloud(&inertia, &masses);
    *own = (Rebounding){
        .is_measured = true,
        .is_rigid = body_parts_of(body, &change).deformation <= MOST_DEFORMATION * change.squares,
        .inertia = inertia,
        .mobility = body_inverse_within_freedom(body, &inertia),
        .now = about_pivot(body, &now),
    };
    own->before = twist_add_scaled(own->now, about_pivot(body, &change), -1);
}

/* Tells whether the pair is one of rigid things, and sets `is_hit` if this step has stopped it. */
static bool find_impact(const Job *job, const Contact *contact, double pushed,
                        Rebounding *rebounding, Impact *impact, bool *is_hit)
{
    const Move *move = job->move;
    double before = 0;
    double now = 0;
    double restitution = 1;
    double giving = 0; /* m/s: how fast a body that is held bends away */
    double slowest = SLOWEST_IMPACT;
    *impact = (Impact){0};
    for (int side = 0; side < 2; side++) {
        int point = contact->points[side == 0 ? 0 : 3];
        Vec3 push = contact_push_on(contact, side);
        Vec3 place = contact_place(contact, side, move->to);
        Vec3 shift = vec3_sub(place, contact_place(contact, side, move->from));
        double speed = vec3_dot(push, shift) / job->length;
        if (point >= move->node_count) {
            impact->driving -= speed;
            continue;
        }
        int index = job->bodies->node_bodies.items[point];
        const Body *body = &job->bodies->list.items[index];
        Rebounding *own = &rebounding[index];
        if (!is_unresolved(job, body)) {
            return false;
        }
        restitution = smaller(restitution, job->packed->objects.items[body->object].restitution);
        if (body->freedom == FREEDOM_NONE) {
            impact->driving -= speed;
            giving = larger(giving, speed);
            continue;
        }
        if (!own->is_measured) {
            measure(job, body, own);
        }
        if (!own->is_rigid || own == impact->sides[0]) {
            return false;
        }
        impact->sides[side] = own;
        impact->wrenches[side] = wrench_of(push, vec3_sub(place, body->pivot));
        impact->responses[side] = rigid_block_apply(&own->mobility, impact->wrenches[side]);
        impact->mobility += twist_dot(impact->responses[side], impact->wrenches[side]);
        before += twist_dot(own->before, impact->wrenches[side]);
        now += twist_dot(own->now, impact->wrenches[side]);
        slowest += FACET_ANGLE * vec3_length(own->before.angular) * body_radius(body);
    }
    before -= impact->driving;
    now -= impact->driving;
    if (square(giving) > MOST_DEFORMATION * square(before)) {
        return false;
    }
    /* The barrier may brake a dead body over several steps, but that would sap a lively one. */
    bool hits = -before > slowest && now - before > -before * (1 - restitution) / 2;
    impact->shortfall = hits ? -restitution * before - now : smaller(-now, 0);
    impact->least = hits ? -pushed * job->length : 0;
    *is_hit |= hits;
    return true;
}

/* One step of projected Gauss-Seidel. Most pairs of a pile are far from any hit, and are passed by.
 */
static void relax(Impact *impact, int sweep)
{
    bool is_stirred = false;
    for (int side = 0; side < 2; side++) {
        is_stirred |= impact->sides[side] && impact->sides[side]->stirred_until >= sweep;
    }
    if (!is_stirred) {
        return;
    }
    double mobility = impact->mobility;
    double shortfall = impact->shortfall;
    for (int side = 0; side < 2; side++) {
        if (impact->sides[side]) {
            shortfall -= twist_dot(impact->sides[side]->change, impact->wrenches[side]);
        }
    }
    double added = mobility > 0 ? larger(shortfall / mobility, impact->least - impact->impulse) : 0;
    impact->impulse += added;
    for (int side = 0; side < 2 && added != 0; side++) {
        if (impact->sides[side]) {
            Twist *change = &impact->sides[side]->change;
            *change = twist_add_scaled(*change, impact->responses[side], added);
            if (fabs(added) * mobility > NEGLIGIBLE_CHANGE) {
                impact->sides[side]->stirred_until = sweep + 1;
            }
        }
    }
}

/* With friction, Newton's law can give more energy than it took. This is the share of the changes
 * that does not. */
static double affordable_share(const ReboundingArray *rebounding, const ImpactArray *impacts)
{
    double spare = 0;
    double slope = 0;
    double curvature = 0;
    for (int index = 0; index < impacts->count; index++) {
        const Impact *impact = &impacts->items[index];
        spare += 2 * larger((impact->impulse - impact->least) * impact->driving, 0);
    }
    for (int index = 0; index < rebounding->count; index++) {
        const Rebounding *own = &rebounding->items[index];
        Twist impulse = rigid_block_apply(&own->inertia, own->change);
        if (twist_dot(own->change, impulse) > 0) {
            spare += twist_dot(own->before, rigid_block_apply(&own->inertia, own->before)) -
                     twist_dot(own->now, rigid_block_apply(&own->inertia, own->now));
            slope += twist_dot(own->now, impulse);
            curvature += twist_dot(own->change, impulse);
        }
    }
    double root = sqrt(square(slope) + curvature * larger(spare, 0));
    return root - slope < curvature ? (root - slope) / curvature : 1;
}

/* The impact is over, so the history must not carry it on; nor does the body ring. */
static void restart(const Job *job, const Body *body, const Rebounding *own, double share)
{
    Packed *packed = job->packed;
    Twist twist = twist_add_scaled(own->now, own->change, share);
    FOR_EACH_MEMBER (job->bodies, body, node) {
        Vec3 velocity = twist_at(twist, vec3_sub(packed->positions.items[node], body->pivot));
        for (int kind = 0; kind < VELOCITY_KINDS && !packed->fixed.items[node]; kind++) {
            packed->velocities[kind].items[node] = velocity;
        }
    }
}

Status rebound_bodies(const Bodies *bodies, Packed *packed, const Constraints *constraints,
                      const Move *move, double length)
{
    Job job = {bodies, packed, move, length};
    bool any = false;
    FOR_EACH_BODY (bodies, body) {
        any |= is_unresolved(&job, body);
    }
    if (!any) {
        return STATUS_OK;
    }
    SCRATCH ReboundingArray rebounding = {0};
    SCRATCH ImpactArray impacts = {0};
    TRY(array_resize_zeroed(&rebounding, bodies->list.count));
    bool is_hit = false;
    for (int index = 0; index < constraints->count; index++) {
        double push = constraint_push(constraints, index);
        Impact impact;
        if (push > 0 && find_impact(&job, &constraints->contacts[index], push, rebounding.items,
                                    &impact, &is_hit)) {
            TRY(array_push(&impacts, impact));
        }
    }
    for (int sweep = 0; sweep < SWEEPS && is_hit; sweep++) {
        for (int index = 0; index < impacts.count; index++) {
            relax(&impacts.items[index], sweep);
        }
    }
    double share = affordable_share(&rebounding, &impacts);
    for (int index = 0; index < rebounding.count; index++) {
        const Rebounding *own = &rebounding.items[index];
        if (twist_dot(own->change, own->change) > 0) {
            restart(&job, &bodies->list.items[index], own, share);
        }
    }
    return STATUS_OK;
}
