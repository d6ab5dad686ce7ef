#include "simulation/bodies/balance.h"

/* Radii of a body that sound travels in a step. */
static const double STIFF_CROSSINGS = 10;

/* Radians: past this, the forces that were linearised say little. */
static const double LARGEST_TURN = 0.5;

/* The share of the first error that the solve may leave. Bodies that touch no other need one
 * iteration, and a stack about one for each. */
static const double REDUCTION = 1e-4;
enum {
    MOST_ITERATIONS = 100,
    /* With rigid objects, which may be thousands, and which the linear solve has turned already. */
    MOST_RIGID_ITERATIONS = 12,
};

bool body_is_stiff(const Body *body, const Packed *packed, double length)
{
    return packed->objects.items[body->object].wave_speed * length >
           STIFF_CROSSINGS * body_radius(body);
}

void balance_free(Balance *balance)
{
    array_free(&balance->bodies, &balance->moves, &balance->blocks, &balance->shifts);
    term_sums_free(&balance->term_sums);
    pairs_free(&balance->pairs);
}

typedef struct BodyPass {
    const BalanceJob *job;
    Vec3 pivot;
    /* Only to move it. */
    Vec3 shift;
    Mat3 rotation;
    Vec3 *shifts;
} BodyPass;

typedef struct LoadSums {
    Twist wrench;
    Cloud inertia;
    RigidBlock air;
} LoadSums;

/* Inertia, gravity and air. Arms are from the pivot. */
static void sum_loads(void *context, const int *nodes, int count, void *sum)
{
    const BodyPass *pass = context;
    const Move *move = pass->job->move;
    LoadSums sums = {0};
    for (const int *node = nodes; node < nodes + count; node++) {
        const NodeLoad *load = &move->loads[*node];
        Vec3 arm = vec3_sub(move->to[*node], pass->pivot);
        Vec3 shift = vec3_sub(move->to[*node], move->from[*node]);
        Vec3 force = vec3_scale(vec3_sub(load->target, shift), load->inertia);
        double through = vec3_dot(load->normal, shift) - load->air;
        if (load->drag > 0) {
            double speed = sqrt(square(through) + square(load->slow));
            Twist along = wrench_of(load->normal, arm);
            force = vec3_add_scaled(force, load->normal, -load->drag * speed * through);
            rigid_block_add_outer(&sums.air, along, along,
                                  load->drag * (speed + square(through) / speed));
        }
        sums.wrench = twist_add_scaled(sums.wrench, wrench_of(force, arm), 1);
        cloud_add(&sums.inertia, load->inertia, arm);
    }
    *(LoadSums *)sum = sums;
}

typedef struct Balancing {
    Balance *balance;
    const BalanceJob *job;
} Balancing;

static int number_of(const BalanceJob *job, const Body *body)
{
    return (int)(body - job->bodies->list.items);
}

static void add_nodes(void *context, Body *body)
{
    Balance *balance = ((const Balancing *)context)->balance;
    const BalanceJob *job = ((const Balancing *)context)->job;
    BalancedBody *own = &balance->bodies.items[number_of(job, body)];
    RigidBlock *block = &balance->blocks.items[number_of(job, body)];
    *own = (BalancedBody){0};
    *block = (RigidBlock){0};
    if (!balance->moves.items[number_of(job, body)]) {
        return;
    }
    body_measure(job->bodies, body, job->packed, job->move->to);
    BodyPass pass = {.job = job, .pivot = body->pivot};
    LoadSums sums = {0};
    body_sum(job->bodies, body, sum_loads, &pass, &sums);
    own->residual = sums.wrench;
    *block = sums.air;
    rigid_block_add_cloud(block, &sums.inertia);
}

static Status add_bodies(Balance *balance, const BalanceJob *job, bool *any_moves)
{
    int count = job->bodies->list.count;
    pairs_clear(&balance->pairs);
    TRY(pairs_add_bodies(&balance->pairs, count));
    TRY(array_resize(&balance->blocks, count));
    TRY(array_resize(&balance->bodies, count));
    TRY(array_resize(&balance->moves, count));
    for (int index = 0; index < count; index++) {
        const Body *body = &job->bodies->list.items[index];
        balance->moves.items[index] =
            body->freedom != FREEDOM_NONE &&
            (!job->only_stiff || body_is_stiff(body, job->packed, job->length));
        *any_moves |= balance->moves.items[index];
    }
    if (*any_moves) {
        bodies_run(job->bodies, add_nodes, &(Balancing){balance, job});
    }
    return STATUS_OK;
}

static Status add_terms(Balance *balance, const BalanceJob *job)
{
    TermSums *sums = &balance->term_sums;
    TRY(term_sums_find(sums, job->host, job->bodies, balance->moves.items, job->move->to));
    for (int chunk = 0; chunk < sums->chunk_count; chunk++) {
        const PairSumArray *list = &sums->chunks.items[chunk];
        for (const PairSum *sum = list->items; sum < list->items + list->count; sum++) {
            int pair = 0;
            TRY(pairs_find(&balance->pairs, sum->bodies.high, sum->bodies.low, &pair));
            TRY(array_grow_zeroed(&balance->blocks, balance->pairs.pairs.count));
            for (int column = 0; column < 6; column++) {
                Twist *own = &balance->blocks.items[pair].columns[column];
                *own = twist_add_scaled(*own, sum->block.columns[column], 1);
            }
            Twist *residual = &balance->bodies.items[sum->bodies.high].residual;
            *residual = twist_add_scaled(*residual, sum->wrench, 1);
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

static void invert_block(void *context, Body *body)
{
    const Balancing *balancing = context;
    int index = number_of(balancing->job, body);
    balancing->balance->bodies.items[index].inverse =
        body_inverse_within_freedom(body, &balancing->balance->blocks.items[index]);
}

/* Conjugate gradients, with block Jacobi. Gives wrenches . solution. */
static double solve(Balance *balance, int most_iterations)
{
    BalancedBody *first = balance->bodies.items;
    BalancedBody *end = first + balance->bodies.count;
    double work = 0;
    double last_error = INFINITY;
    for (int iteration = 0; iteration < most_iterations; iteration++) {
        double error = 0;
        for (BalancedBody *body = first; body < end; body++) {
            body->preconditioned = rigid_block_apply(&body->inverse, body->residual);
            error += twist_dot(body->residual, body->preconditioned);
        }
        if (!(error > square(REDUCTION) * work)) {
            break;
        }
        for (BalancedBody *body = first; body < end; body++) {
            body->direction =
                twist_add_scaled(body->preconditioned, body->direction, error / last_error);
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

static void move_nodes(void *context, const int *nodes, int count, void *unused)
{
    (void)unused;
    const BodyPass pass = *(const BodyPass *)context;
    Vec3 *ends = pass.job->move->to;
    for (const int *node = nodes; node < nodes + count; node++) {
        if (!pass.job->packed->fixed.items[*node]) {
            Vec3 arm = vec3_sub(ends[*node], pass.pivot);
            Vec3 shift = vec3_add(pass.shift, vec3_sub(mat3_apply(pass.rotation, arm), arm));
            pass.shifts[*node] = shift;
            ends[*node] = vec3_add(ends[*node], shift);
        }
    }
}

static void move_body(void *context, Body *body)
{
    Balance *balance = ((const Balancing *)context)->balance;
    const BalanceJob *job = ((const Balancing *)context)->job;
    const BalancedBody *own = &balance->bodies.items[number_of(job, body)];
    if (balance->moves.items[number_of(job, body)]) {
        double share = smaller(LARGEST_TURN / vec3_length(own->solution.angular), 1);
        Twist twist = twist_add_scaled((Twist){0}, own->solution, share);
        BodyPass pass = {job, body->pivot, twist.linear, mat3_from_turn(twist.angular),
                         balance->shifts.items};
        body_run(job->bodies, body, move_nodes, &pass);
    }
}

Status balance_bodies(Balance *balance, const BalanceJob *job, BalanceResult *result)
{
    *result = (BalanceResult){0};
    TRY(add_bodies(balance, job, &result->moved));
    if (!result->moved) {
        return STATUS_OK;
    }
    TRY(add_terms(balance, job));
    bodies_run(job->bodies, invert_block, &(Balancing){balance, job});
    bool is_brief = job->move->rigids && !job->only_stiff;
    result->error = sqrt(solve(balance, is_brief ? MOST_RIGID_ITERATIONS : MOST_ITERATIONS));
    TRY(array_resize_zeroed(&balance->shifts, job->move->node_count));
    bodies_run(job->bodies, move_body, &(Balancing){balance, job});
    return STATUS_OK;
}
