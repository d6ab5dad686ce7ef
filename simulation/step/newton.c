#include "simulation/step/newton.h"

#include "simulation/bodies/rigid_moves.h"

enum {
    MOST_ITERATIONS = 20,
    MOST_PATIENT_ITERATIONS = 48,
    /* After it has converged, while some pair is still blocked. */
    MOST_EXTRA_ITERATIONS = 1,
    /* Past these, a rise in the error means that pairs are going in and out of contact by turns. */
    UNDAMPED_ITERATIONS = 3,
    /* More rises in a row are no such cycle: multipliers are growing, and short moves lag them. */
    MOST_DAMPED_RISES = 2,
    /* In these, a quick fall in the error says nothing of friction that has yet to slip. */
    UNTRUSTED_ITERATIONS = 2,
    /* A step that takes more may be crumpling cloth, as may one that takes no time. Neighbours then
     * meet, and must not be found only at the end. */
    GLANCING_ITERATIONS = 4,
    MOST_LINEAR_ITERATIONS = 400,
    MOST_BACKTRACKS = 8,
    /* Sweeps of the elements' own unknowns: from zero on a new mesh, and from their last values. */
    FIRST_SWEEPS = 24,
    SWEEPS = 4,
    NODES_PER_CHUNK = 256,
};

/* A linear solve cuts its estimate of the error by this. What a finer one gains is lost as the
 * cloth turns. */
static const double LINEAR_REDUCTION = 0.1;
/* After a step's first, it also stops at this share of the tolerance, or of the first error if that
 * was less. At twice this, hang's swing is nearly twice as far from a fine run's. */
static const double LINEAR_FLOOR = 0.04;
/* But not above this share of the speed: what is left is in slow modes, and a slow swing would miss
 * some of its drag. */
static const double FLOOR_PER_SPEED = 0.02;
/* What an iteration mostly divides the error by. */
static const double USUAL_GAIN = 4;
/* The share of the promised fall in energy that a move must deliver (Armijo's rule). */
static const double SUFFICIENT_FALL = 0.1;

/* While the error rises, the share of each direction that is tried is halved, to no less than the
 * first of these. It grows by the second while the error falls. */
static const double LEAST_DAMPING = 0.25;
static const double DAMPING_RECOVERY = 1.25;

/* m: an iteration that would move a node this far has blown up. */
static const double WILDEST_MOVE = 1e6;

/* Finds how much of the direction to take. `slope` is the energy's first rate of fall along it, and
 * `change` the elements' over the first step size. */
static Status line_search(const NewtonProblem *problem, double slope, double change,
                          double *step_size, Error *error)
{
    Parabola host = host_terms_along(problem->host, problem->direction->items);
    host.slope += trapped_air_work(problem->air, problem->direction->items);
    for (int backtrack = 0; backtrack < MOST_BACKTRACKS; backtrack++) {
        TRY(backtrack > 0 ? energy_change(problem->energy, *step_size, &change, error) : STATUS_OK);
        change += *step_size * (*step_size * host.curvature / 2 - host.slope);
        double promised = slope * *step_size;
        if (change <= -SUFFICIENT_FALL * promised) {
            break;
        }
        /* Stretch grows with the square of a turn, so the excess is about quartic in the step size.
         */
        double excess = change + promised * (1 - *step_size / 2);
        *step_size *= clamped(cbrt(promised / (8 * excess)), 0.1, 0.7);
    }
    return STATUS_OK;
}

static Status reload(const NewtonProblem *problem)
{
    return problem->reload.run ? problem->reload.run(problem->reload.context) : STATUS_OK;
}

static Status balance(const NewtonProblem *problem, bool only_stiff, BalanceResult *result)
{
    BalanceJob job = {problem->bodies, problem->packed, &problem->move,
                      problem->host,   problem->length, only_stiff};
    *result = (BalanceResult){0};
    return problem->bodies ? balance_bodies(problem->balance, &job, result) : STATUS_OK;
}

typedef struct Addition {
    Vec3 *sums;
    const Vec3 *values;
    double factor;
} Addition;

static void add_values(void *context, int first, int end)
{
    const Addition addition = *(const Addition *)context;
    for (int node = first; node < end; node++) {
        addition.sums[node] =
            vec3_add_scaled(addition.sums[node], addition.values[node], addition.factor);
    }
}

static void add_to_nodes(const NewtonProblem *problem, Addition addition)
{
    pool_run(problem->packed->pool, problem->move.node_count, NODES_PER_CHUNK, add_values,
             &addition);
}

/* Contact's multipliers follow an iteration's whole move. */
static void add_shifts(const NewtonProblem *problem, const BalanceResult *balanced)
{
    if (balanced->moved) {
        add_to_nodes(problem,
                     (Addition){problem->direction->items, problem->balance->shifts.items, 1});
    }
}

/* What the last iteration leaves unsolved would add up, from step to step, to a drift or a spin. */
static Status move_along_solution(const NewtonProblem *problem, double step_size,
                                  const BalanceResult *before, bool is_last)
{
    const Move *move = &problem->move;
    const Vec3 *direction = problem->direction->items;
    add_to_nodes(problem, (Addition){move->to, direction, step_size});
    TRY(reload(problem));
    if (is_last) {
        host_terms_follow(problem->host, direction, step_size);
    }
    add_shifts(problem, before);
    if (is_last) {
        BalanceResult after;
        solver_correct_friction(&problem->collisions->solver, move, direction, step_size,
                                problem->host);
        TRY(balance(problem, false, &after));
        add_shifts(problem, &after);
    }
    return STATUS_OK;
}

static Status linearise_elements(void *context)
{
    const NewtonProblem *problem = context;
    energy_linearise(problem->energy);
    return energy_sum_forces(problem->energy, problem->host->terms.count > 0);
}

static Status plan_levels(void *context)
{
    return system_plan(energy_system(((const NewtonProblem *)context)->energy));
}

/* A device has kernels to run during each piece of the host's work. */
static Status linearise(const NewtonProblem *problem, bool is_first, Error *error)
{
    TRY(energy_move(problem->energy, problem->move.from, problem->move.to,
                    is_first && problem->is_fresh ? FIRST_SWEEPS : SWEEPS));
    if (!is_first) {
        energy_follow(problem->energy);
    }
    TRY(energy_set_terms(problem->energy, problem->host, error));
    return device_overlap(problem->device, linearise_elements, plan_levels, (void *)problem);
}

static double tolerance_of(const NewtonProblem *problem)
{
    return sqrt(square(problem->tolerance) +
                square(problem->jostle_error) * problem->collisions->solver.jostling +
                square(problem->gap_error) * problem->collisions->solver.firmness);
}

/* In tolerances: the largest error from which one more iteration is enough. Iterations that divide
 * the error by g leave 1 / (g - 1) of the one that they start from (Hairer and Wanner 1996, section
 * IV.8), and g is `last_error` over that one. Cloth that is being pulled free has no such rate. */
static double final_error(const NewtonProblem *problem, int iteration, double last_error)
{
    return problem->bodies && iteration > UNTRUSTED_ITERATIONS
               ? clamped((sqrt(1 + 4 * last_error) - 1) / 2, 1, USUAL_GAIN - 1)
               : 1;
}

static Status solve_linearised(const NewtonProblem *problem, int iteration, double least_error,
                               BalanceResult *balanced, SolveResult *solve, Error *error)
{
    System *system = energy_system(problem->energy);
    HostTerms *host = problem->host;
    const Move *move = &problem->move;
    host_terms_clear(host, system, problem->packed->pool, move->loads, move->node_count);
    bool is_timed = problem->bodies != NULL;
    TRY(collisions_add_terms(problem->collisions, move, problem->length, is_timed, host));
    if (problem->kinds) {
        TRY_KINDS(problem->kinds, add_terms, move, problem->length, problem->time, host);
    }
    TRY(ties_add_terms(problem->ties, move->to, host));
    TRY(rigid_moves_hold(move, problem->packed->objects.count, host));
    TRY(balance(problem, true, balanced));
    if (balanced->moved) {
        host_terms_follow(host, problem->balance->shifts.items, 1);
        TRY(reload(problem));
    }
    TRY(linearise(problem, iteration == 1, error));
    TRY(system_assemble(system, error));
    SolveLimits limits = {.relative = LINEAR_REDUCTION,
                          .absolute = least_error,
                          .iterations = MOST_LINEAR_ITERATIONS};
    return problem->air->pockets.count > 0
               ? trapped_air_solve(problem->air, problem->energy, move->to, limits, solve, error)
               : system_solve(system, limits, solve, error);
}

static bool is_sane(const NewtonProblem *problem)
{
    bool sane = true;
    for (int node = 0; node < problem->move.node_count; node++) {
        sane &= vec3_length_squared(problem->direction->items[node]) < square(WILDEST_MOVE);
    }
    return sane;
}

typedef struct Damping {
    double share; /* of a direction, that is tried first */
    int rises;    /* of the error, in a row */
} Damping;

static void damping_follow(Damping *damping, bool has_risen)
{
    damping->rises = has_risen ? damping->rises + 1 : 0;
    if (damping->rises > MOST_DAMPED_RISES) {
        *damping = (Damping){.share = 1};
    } else {
        damping->share = has_risen ? larger(damping->share / 2, LEAST_DAMPING)
                                   : smaller(damping->share * DAMPING_RECOVERY, 1);
    }
}

Status newton_solve(const NewtonProblem *problem, NewtonResult *result, FrameOutput *output)
{
    int extra_iterations = 0;
    Damping damping = {.share = 1};
    double last_error = INFINITY;
    double least_error = 0;
    int most_iterations = problem->is_patient ? MOST_PATIENT_ITERATIONS : MOST_ITERATIONS;
    for (result->iterations = 1;; result->iterations++) {
        SolveResult solve = {0};
        BalanceResult balanced;
        TRY(solve_linearised(problem, result->iterations, least_error, &balanced, &solve,
                             output->error));
        output->report.newton++;
        output->report.cg += solve.iterations;
        result->tolerance = tolerance_of(problem);
        if (result->iterations == 1) {
            double motion = sqrt(2 * packed_kinetic_energy(problem->packed));
            least_error = smaller(LINEAR_FLOOR * smaller(result->tolerance, solve.first_error),
                                  FLOOR_PER_SPEED * motion);
        }
        result->error = hypot(solve.first_error, balanced.error) / result->tolerance;
        damping_follow(&damping,
                       result->iterations > UNDAMPED_ITERATIONS && result->error > last_error);
        double change = 0;
        TRY(energy_read_direction(problem->energy, damping.share, problem->direction, &change,
                                  output->error));
        double enough = final_error(problem, result->iterations, last_error);
        last_error = result->error = is_sane(problem) ? result->error : INFINITY;
        if (!isfinite(result->error)) {
            return STATUS_OK;
        }
        const ContactSet *set = &problem->collisions->set;
        bool is_unswept = set->is_current;
        bool is_too_soon = problem->needs_two && result->iterations == 1;
        bool is_solved = result->error <= enough && !is_too_soon;
        double step_size = damping.share;
        TRY(line_search(problem, solve.work, change, &step_size, output->error));
        TRY(move_along_solution(problem, step_size, &balanced, is_solved));
        /* With no linear iteration, rounding has spoilt the matrix, and would do so again. */
        bool gives_up =
            result->iterations == most_iterations || (solve.iterations == 0 && result->error > 1);
        bool is_hard = !problem->bodies || result->iterations > GLANCING_ITERATIONS;
        TRY(collisions_follow(problem->collisions, &problem->move, problem->direction->items,
                              step_size, is_solved || gives_up || is_hard));
        /* An iteration on the last step's contacts knew nothing of new ones. */
        if (is_solved && is_unswept) {
            double impact = collisions_impact_error(problem->collisions, &problem->move);
            is_solved = hypot(result->error, impact / result->tolerance) <= enough;
        }
        bool settled =
            is_solved && (set->blocked == 0 || extra_iterations++ == MOST_EXTRA_ITERATIONS);
        if (settled || gives_up) {
            return STATUS_OK;
        }
    }
}
