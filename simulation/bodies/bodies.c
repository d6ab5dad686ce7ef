#include "simulation/bodies/bodies.h"

#include "base/math/eigen3.h"

/* A share of the body's radius. Fixed nodes are on one line, or at one point, to within the digits
 * that a file keeps. */
static const double ALIGNED = 1e-4;

/* A share of the moments of inertia, added to each so that a line of nodes has an inverse. */
static const double INERTIA_ROUNDING = 1e-12;

enum {
    BODIES_PER_CHUNK = 64
};

static Status find_members(Bodies *bodies, const Packed *packed)
{
    TRY(packed_find_pieces(packed, &bodies->node_bodies));
    TRY(array_resize(&bodies->members, packed->positions.count));
    bodies->list.count = 0;
    int *numbers = bodies->node_bodies.items;
    for (int node = 0; node < packed->positions.count; node++) {
        bool is_lowest = numbers[node] == node;
        numbers[node] = is_lowest ? bodies->list.count : numbers[numbers[node]];
        TRY(is_lowest
                ? array_push(&bodies->list, (Body){.object = packed->node_objects.items[node]})
                : STATUS_OK);
        bodies->list.items[numbers[node]].end++;
    }
    int first = 0;
    FOR_EACH_BODY (bodies, body) {
        body->first = first;
        first += body->end;
        body->end = body->first;
    }
    for (int node = 0; node < packed->positions.count; node++) {
        bodies->members.items[bodies->list.items[numbers[node]].end++] = node;
    }
    return STATUS_OK;
}

Status bodies_find(Bodies *bodies, const Packed *packed, uint64_t checksum)
{
    bodies->pool = packed->pool;
    if (checksum != bodies->checksum) {
        bodies->checksum = 0;
        TRY(find_members(bodies, packed));
        bodies->checksum = checksum;
    }
    FOR_EACH_BODY (bodies, body) {
        double mass = 0;
        FOR_EACH_MEMBER (bodies, body, node) {
            mass += packed->masses.items[node];
        }
        *body =
            (Body){.object = body->object, .first = body->first, .end = body->end, .mass = mass};
    }
    return STATUS_OK;
}

void bodies_free(Bodies *bodies)
{
    array_free(&bodies->list, &bodies->members, &bodies->node_bodies);
}

typedef struct MemberLoop {
    const int *nodes;
    MemberSum *task;
    void *context;
} MemberLoop;

static void sum_members(void *context, int first, int end, void *sum)
{
    const MemberLoop *loop = context;
    loop->task(loop->context, loop->nodes + first, end - first, sum);
}

void body_sum_raw(const Bodies *bodies, const Body *body, MemberSum *task, void *context, void *sum,
                  size_t bytes)
{
    MemberLoop loop = {bodies->members.items + body->first, task, context};
    pool_sum_raw(bodies->pool, body->end - body->first, MEMBERS_PER_CHUNK, sum_members, &loop, sum,
                 bytes);
}

typedef struct BodyLoop {
    Body *bodies;
    BodyTask *task;
    void *context;
} BodyLoop;

/* A loop of one chunk never uses the pool. */
static bool is_small(const Body *body)
{
    return body->end - body->first <= MEMBERS_PER_CHUNK;
}

static void run_small_bodies(void *context, int first, int end)
{
    const BodyLoop *loop = context;
    for (Body *body = loop->bodies + first; body < loop->bodies + end; body++) {
        if (is_small(body)) {
            loop->task(loop->context, body);
        }
    }
}

void bodies_run(Bodies *bodies, BodyTask *task, void *context)
{
    pool_run(bodies->pool, bodies->list.count, BODIES_PER_CHUNK, run_small_bodies,
             &(BodyLoop){bodies->list.items, task, context});
    FOR_EACH_BODY (bodies, body) {
        if (!is_small(body)) {
            task(context, body);
        }
    }
}

static Vec3 cloud_mean(const Cloud *cloud)
{
    return vec3_scale(cloud->first, cloud->weight > 0 ? 1 / cloud->weight : 0);
}

static Sym3 cloud_spread(const Cloud *cloud)
{
    return sym3_add(cloud->second, sym3_outer(cloud_mean(cloud), -cloud->weight));
}

static void find_freedom(Body *body, const Cloud *fixed, bool resists_hinging)
{
    Eigen3 spread = sym3_eigen(sym3_scale(cloud_spread(fixed), 1 / fixed->weight));
    double aligned = square(ALIGNED * body_radius(body));
    body->axis = spread.axes[0];
    if (fixed->weight == body->end - body->first || spread.values[!resists_hinging] > aligned) {
        body->freedom = FREEDOM_NONE;
    } else {
        body->freedom = spread.values[0] > aligned ? FREEDOM_HINGE : FREEDOM_PIVOT;
    }
}

typedef struct Measuring {
    const Packed *packed;
    const Vec3 *positions;
    Vec3 origin;
} Measuring;

typedef struct Clouds {
    Cloud all, fixed;
} Clouds;

static void sum_clouds(void *context, const int *nodes, int count, void *sum)
{
    const Measuring measuring = *(const Measuring *)context;
    Clouds clouds = {0};
    for (const int *node = nodes; node < nodes + count; node++) {
        Vec3 point = vec3_sub(measuring.positions[*node], measuring.origin);
        cloud_add(&clouds.all, measuring.packed->masses.items[*node], point);
        if (measuring.packed->fixed.items[*node]) {
            cloud_add(&clouds.fixed, 1, point);
        }
    }
    *(Clouds *)sum = clouds;
}

void body_measure(const Bodies *bodies, Body *body, const Packed *packed, const Vec3 *positions)
{
    Vec3 origin = positions[bodies->members.items[body->first]];
    Measuring measuring = {packed, positions, origin};
    Clouds clouds = {0};
    body_sum(bodies, body, sum_clouds, &measuring, &clouds);
    Cloud all = clouds.all;
    Cloud fixed = clouds.fixed;
    body->centre = vec3_add(origin, cloud_mean(&all));
    body->inertia = inertia_of(cloud_spread(&all));
    body->pivot = fixed.weight > 0 ? vec3_add(origin, cloud_mean(&fixed)) : body->centre;
    body->freedom = FREEDOM_ALL;
    if (fixed.weight > 0) {
        find_freedom(body, &fixed, packed->objects.items[body->object].resists_hinging);
    }
}

typedef struct Survey {
    const Bodies *bodies;
    const Packed *packed;
    const Vec3 *positions;
} Survey;

static void survey_body(void *context, Body *body)
{
    const Survey *survey = context;
    body_measure(survey->bodies, body, survey->packed, survey->positions);
}

void bodies_measure(Bodies *bodies, const Packed *packed, const Vec3 *positions)
{
    bodies_run(bodies, survey_body, &(Survey){bodies, packed, positions});
}

double body_radius(const Body *body)
{
    return body->mass > 0 ? sqrt(larger(sym3_trace(body->inertia), 0) / (2 * body->mass)) : 0;
}

RigidBlock body_inverse_within_freedom(const Body *body, const RigidBlock *block)
{
    const Twist units[6] = {{.angular = {1, 0, 0}}, {.angular = {0, 1, 0}}, {.angular = {0, 0, 1}},
                            {.linear = {1, 0, 0}},  {.linear = {0, 1, 0}},  {.linear = {0, 0, 1}}};
    if (body->freedom == FREEDOM_HINGE) {
        return rigid_block_inverse(block, &(Twist){.angular = body->axis}, 1);
    }
    const int counts[] = {[FREEDOM_ALL] = 6, [FREEDOM_PIVOT] = 3, [FREEDOM_NONE] = 0};
    return rigid_block_inverse(block, units, counts[body->freedom]);
}

Vec3 body_spin_of(const Body *body, Vec3 angular_momentum)
{
    Sym3 rounding = sym3_isotropic(INERTIA_ROUNDING * sym3_trace(body->inertia));
    return sym3_apply(sym3_inverse(sym3_add(body->inertia, rounding)), angular_momentum);
}

Momenta body_momenta(const Bodies *bodies, const Body *body, const Packed *packed, int kind)
{
    Momenta momenta = {0};
    FOR_EACH_MEMBER (bodies, body, node) {
        momenta_add(&momenta, packed->masses.items[node],
                    vec3_sub(packed->positions.items[node], body->centre),
                    packed->velocities[kind].items[node]);
    }
    return momenta;
}

Twist body_twist_of(const Body *body, const Momenta *momenta)
{
    return (Twist){vec3_scale(momenta->linear, body->mass > 0 ? 1 / body->mass : 0),
                   body_spin_of(body, momenta->angular)};
}

MotionParts body_parts_of(const Body *body, const Momenta *momenta)
{
    Twist twist = body_twist_of(body, momenta);
    double travel = vec3_dot(twist.linear, momenta->linear);
    double spin = vec3_dot(twist.angular, momenta->angular);
    return (MotionParts){travel, spin, larger(momenta->squares - travel - spin, 0)};
}
