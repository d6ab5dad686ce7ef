#include "simulation/bodies/balance.h"

/* Radii of a body that sound travels in a step. */
static const double STIFF_CROSSINGS = 10;

/* Radians: past this, the forces that were linearised say little. */
static const double LARGEST_TURN = 0.5;

/* The share of the first error that the solve may leave. Bodies that touch no other need one
 * iteration, and a stack about one for each. */
static const double REDUCTION = 1e-4;
enum {
    MOST_ITERATIONS = 100
};

bool body_is_stiff(const Body *body, const Packed *packed, double length)
{
    return packed->objects.items[body->object].wave_speed * length >
           STIFF_CROSSINGS * body_radius(body);
}

void balance_free(Balance *balance)
{
    array_free(&balance->bodies, &balance->blocks, &balance->shifts);
    pairs_free(&balance->pairs);
}

/* Inertia, gravity and air, and the forces of the host's terms. Arms are from the pivot. */
static void add_nodes(const BalanceJob *job, const Body *body, BalancedBody *own, RigidBlock *block)
{
    const Move *move = job->move;
    Twist wrench = {0};
    Cloud inertia = {0};
    RigidBlock air = {0};
    FOR_EACH_MEMBER (job->bodies, body, node) {
        const NodeLoad *load = &move->loads[node];
        Vec3 arm = vec3_sub(move->to[node], body->pivot);
        Vec3 shift = vec3_sub(move->to[node], move->from[node]);
        Vec3 force = vec3_add_scaled(job->host->forces.items[node], vec3_sub(load->target, shift),
                                     load->inertia);
        double through = vec3_dot(load->normal, shift) - load->air;
        if (load->drag > 0) {
            double speed = sqrt(square(through) + square(load->slow));
            Twist along = wrench_of(load->normal, arm);
            force = vec3_add_scaled(force, load->normal, -load->drag * speed * through);
            rigid_block_add_outer(&air, along, along,
                                  load->drag * (speed + square(through) / speed));
        }
        wrench = twist_add_scaled(wrench, wrench_of(force, arm), 1);
        cloud_add(&inertia, load->inertia, arm);
    }
    own->residual = wrench;
    own->inertia = inertia;
    *block = air;
    rigid_block_add_cloud(block, &inertia);
}

static Status add_bodies(Balance *balance, const BalanceJob *job, bool *any_moves)
{
    int count = job->bodies->list.count;
    pairs_clear(&balance->pairs);
    TRY(pairs_add_bodies(&balance->pairs, count));
    TRY(array_resize_zeroed(&balance->blocks, count));
    TRY(array_resize_zeroed(&balance->bodies, count));
    for (int index = 0; index < count; index++) {
        Body *body = &job->bodies->list.items[index];
        if (body->freedom != FREEDOM_NONE &&
            (!job->only_stiff || body_is_stiff(body, job->packed, job->length))) {
            body_measure(job->bodies, body, job->packed, job->move->to);
            add_nodes(job, body, &balance->bodies.items[index], &balance->blocks.items[index]);
            balance->bodies.items[index].moves = true;
            *any_moves = true;
        }
    }
    return STATUS_OK;
}

/* A term's weighted sum moves by weight linear + angular x arm, as one body does. */
typedef struct Lever {
    int body;
    double weight;
    Vec3 arm;
} Lever;

static int find_levers(const Balance *balance, const BalanceJob *job, const Term *term,
                       Lever levers[4])
{
    const int *row_nodes = system_row_nodes(job->host->system);
    int count = 0;
    for (int corner = 0; corner < 4 && term->rows[corner] >= 0; corner++) {
        int node = row_nodes[term->rows[corner]];
        int body = job->bodies->node_bodies.items[node];
        if (!balance->bodies.items[body].moves) {
            continue;
        }
        int own = 0;
        while (own < count && levers[own].body != body) {
            own++;
        }
        if (own == count) {
            levers[count++] = (Lever){.body = body};
        }
        Vec3 arm = vec3_sub(job->move->to[node], job->bodies->list.items[body].pivot);
        levers[own].weight += term->weights[corner];
        levers[own].arm = vec3_add_scaled(levers[own].arm, arm, term->weights[corner]);
    }
    /* A body's contact with itself moves along with it. */
    const double rounding = 1e-5;
    return count == 1 && fabs(levers[0].weight) < rounding ? 0 : count;
}

static void add_between(RigidBlock *block, Sym3 stiffness, const Lever *left, const Lever *right)
{
    for (int axis = 0; axis < 3; axis++) {
        Vec3 unit = vec3(axis == 0, axis == 1, axis == 2);
        Vec3 forces[2] = {vec3_scale(sym3_apply(stiffness, unit), right->weight),
                          sym3_apply(stiffness, vec3_cross(unit, right->arm))};
        for (int part = 0; part < 2; part++) {
            Twist *column = &block->columns[3 * part + axis];
            column->linear = vec3_add_scaled(column->linear, forces[part], left->weight);
            column->angular = vec3_add(column->angular, vec3_cross(left->arm, forces[part]));
        }
    }
}

static Status add_term(Balance *balance, const BalanceJob *job, const Term *term)
{
    Lever levers[4];
    int count = find_levers(balance, job, term, levers);
    for (int left = 0; left < count; left++) {
        for (int right = 0; right < count; right++) {
            if (levers[left].body >= levers[right].body) {
                int pair = 0;
                TRY(pairs_find(&balance->pairs, levers[left].body, levers[right].body, &pair));
                TRY(array_grow_zeroed(&balance->blocks, balance->pairs.pairs.count));
                add_between(&balance->blocks.items[pair], term_stiffness(term), &levers[left],
                            &levers[right]);
            }
        }
    }
    return STATUS_OK;
}

/* Sets the products, and gives directions . products. */
static double multiply(Balance *balance)
{
    BalancedBody *bodies = balance->bodies.items;
    double curvature = 0;
    /* Each body's own block comes first. */
    for (int pair = 0; pair < balance->blocks.count; pair++) {
        const RigidBlock *block = &balance->blocks.items[pair];
        BalancedBody *high = &bodies[balance->pairs.pairs.items[pair].high];
        BalancedBody *low = &bodies[balance->pairs.pairs.items[pair].low];
        Twist wrench = rigid_block_apply(block, low->direction);
        if (high == low) {
            high->product = wrench;
        } else {
            high->product = twist_add_scaled(high->product, wrench, 1);
            low->product = twist_add_scaled(
                low->product, rigid_block_apply_transposed(block, high->direction), 1);
        }
        curvature += (high == low ? 1 : 2) * twist_dot(high->direction, wrench);
    }
    return curvature;
}

static Twist preconditioned(const BalancedBody *body)
{
    return rigid_block_apply(&body->inverse, body->residual);
}

/* Conjugate gradients, with block Jacobi. Gives wrenches . solution. */
static double solve(Balance *balance)
{
    BalancedBody *first = balance->bodies.items;
    BalancedBody *end = first + balance->bodies.count;
    double work = 0;
    double last_error = INFINITY;
    for (int iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
        double error = 0;
        for (const BalancedBody *body = first; body < end; body++) {
            error += twist_dot(body->residual, preconditioned(body));
        }
        if (!(error > square(REDUCTION) * work)) {
            break;
        }
        for (BalancedBody *body = first; body < end; body++) {
            body->direction =
                twist_add_scaled(preconditioned(body), body->direction, error / last_error);
        }
        double curvature = multiply(balance);
        if (!(curvature > 0)) {
            break;
        }
        double step_size = error / curvature;
        for (BalancedBody *body = first; body < end; body++) {
            body->solution = twist_add_scaled(body->solution, body->direction, step_size);
            body->residual = twist_add_scaled(body->residual, body->product, -step_size);
        }
        work += step_size * error;
        last_error = error;
    }
    return work;
}

static void move_body(Balance *balance, const BalanceJob *job, const Body *body, Twist twist)
{
    Mat3 rotation = mat3_from_turn(twist.angular);
    Vec3 *ends = job->move->to;
    FOR_EACH_MEMBER (job->bodies, body, node) {
        if (!job->packed->fixed.items[node]) {
            Vec3 arm = vec3_sub(ends[node], body->pivot);
            Vec3 shift = vec3_add(twist.linear, vec3_sub(mat3_apply(rotation, arm), arm));
            balance->shifts.items[node] = shift;
            ends[node] = vec3_add(ends[node], shift);
        }
    }
}

/* m: the root mean square, by inertia. */
static double distance_moved(const BalancedBody *body)
{
    RigidBlock inertia = {0};
    rigid_block_add_cloud(&inertia, &body->inertia);
    double squares = twist_dot(body->solution, rigid_block_apply(&inertia, body->solution));
    return sqrt(larger(squares, 0) / body->inertia.weight);
}

Status balance_bodies(Balance *balance, const BalanceJob *job, BalanceResult *result)
{
    *result = (BalanceResult){0};
    TRY(add_bodies(balance, job, &result->moved));
    if (!result->moved) {
        return STATUS_OK;
    }
    for (int index = 0; index < job->host->terms.count; index++) {
        TRY(add_term(balance, job, &job->host->terms.items[index]));
    }
    for (int index = 0; index < balance->bodies.count; index++) {
        balance->bodies.items[index].inverse = body_inverse_within_freedom(
            &job->bodies->list.items[index], &balance->blocks.items[index]);
    }
    result->error = sqrt(solve(balance));
    TRY(array_resize_zeroed(&balance->shifts, job->move->node_count));
    for (int index = 0; index < balance->bodies.count; index++) {
        const BalancedBody *own = &balance->bodies.items[index];
        if (own->moves) {
            double share = smaller(LARGEST_TURN / vec3_length(own->solution.angular), 1);
            move_body(balance, job, &job->bodies->list.items[index],
                      twist_add_scaled((Twist){0}, own->solution, share));
            result->largest = larger(result->largest, distance_moved(own) / job->length);
        }
    }
    return STATUS_OK;
}
