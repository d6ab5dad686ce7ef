/* Finds where a step ends, without taking it. */
#include "contact/untangle/pulls.h"
#include "simulation/step/step.h"
#include "simulation/step/targets.h"
#include "simulation/step/tolerance.h"

/* A share of the gap. Cloth that slides on a moving collider meets new faces in every iteration,
 * and so much error in each pair's separation is allowed besides. */
static const double GAP_TOLERANCE = 0.06;

/* s. Friction lets go only a little in each iteration, however small the error looks. So a longer
 * step takes two while a collider moves, or cloth would slip off that late. */
static const double SLIPPING_STEP = 1.0 / 64;

/* Among this many rigid bodies, some pairs meet or part in every iteration, and no one impact can
 * be followed by eye. Each may then be off by as much as it moves, which for a pair at rest is
 * nothing. */
static const double CROWD = 50;

/* An object with this many times its mass stays where it is, and needs no new tables for that. */
static const double HELD_MASSES = 1e12;

/* A share of the usual. */
static const double RETAKE_TOLERANCE = 0.2;

/* A step this many times over its tolerance has failed. */
static const double FAILING_ERROR = 4;

enum {
    /* Each may find more of a collider that has to let go. */
    MOST_RELEASES = 3
};

typedef struct Predicting {
    Step *step;
    const Scheme *scheme;
    double time;
} Predicting;

static Status start_elements(void *context)
{
    const Predicting *predicting = context;
    Step *step = predicting->step;
    return energy_start_step(step->energy, step->starts.items, predicting->scheme->length);
}

static Status gather_areas(void *context)
{
    Step *step = ((const Predicting *)context)->step;
    return integrator_gather_areas(&step->world->packed, step->ends.items, &step->areas);
}

static Status load_nodes(const Predicting *predicting)
{
    Step *step = predicting->step;
    integrator_load(predicting->scheme, predicting->time, step->world->model, &step->world->packed,
                    step->ends.items, step->areas.items, step->loads.items);
    return energy_set_loads(step->energy, step->starts.items, step->loads.items);
}

/* The host's serial work. */
static Status gather_on_host(void *context)
{
    const Predicting *predicting = context;
    Step *step = predicting->step;
    step->tolerance = step_tolerance(step->world) * (step->is_retake ? RETAKE_TOLERANCE : 1);
    return gather_areas(context);
}

/* Guesses where the free nodes end, and sets their loads and the kinematic targets. */
static Status predict(Step *step, const Scheme *scheme, double time)
{
    World *world = step->world;
    Predicting predicting = {step, scheme, time};
    targets_place(world, time);
    integrator_predict(scheme, world->model, &world->packed, &step->bodies, step->ends.items);
    TRY(pool_overlap(world->pool, start_elements, gather_on_host, &predicting));
    return load_nodes(&predicting);
}

static Status reload_nodes(void *context)
{
    TRY(gather_areas(context));
    return load_nodes(context);
}

static NewtonProblem problem_of(Step *step, double length, double time)
{
    NewtonProblem problem = {
        .device = step->device,
        .energy = step->energy,
        .collisions = &step->world->collisions,
        .packed = &step->world->packed,
        .ties = &step->ties,
        .air = &step->air,
        .balance = &step->balance,
        .host = &step->host,
        .length = length,
        .time = time,
        .move = step_move(step),
        .direction = &step->direction,
        .tolerance = step->tolerance,
        .is_fresh = step->is_fresh,
    };
    step->is_fresh = false;
    return problem;
}

static Status minimise(Step *step, const Scheme *scheme, double time, Effort effort, bool carries,
                       NewtonResult *result, FrameOutput *output)
{
    const Packed *packed = &step->world->packed;
    NewtonProblem problem = problem_of(step, scheme->length, time);
    Predicting predicting = {step, scheme, time};
    problem.kinds = step->kinds;
    problem.bodies = &step->bodies;
    trapped_air_begin_step(&step->air, true);
    for (int object = 0; object < packed->objects.count; object++) {
        if (packed->objects.items[object].pressure != 0) {
            problem.reload = (Reload){reload_nodes, &predicting};
        }
    }
    problem.is_patient = effort == EFFORT_PATIENT;
    problem.needs_two = scheme->length > SLIPPING_STEP &&
                        kinematic_collider_moves(&problem.collisions->kinematic, &problem.move);
    if (step->world->model->solver.tolerance == 0) {
        problem.gap_error = carries ? GAP_TOLERANCE : 0;
        problem.jostle_error = smaller(step->world->model->rigids.count / CROWD, 1);
    }
    return newton_solve(&problem, result, output);
}

/* A nudge is a move that nothing has solved for. Gives the strain that it makes as an error, in
 * root joules. */
static Status nudge(Step *step, double *strain, Error *error)
{
    Move move = step_move(step);
    *strain = 0;
    if (step->world->collisions.set.blocked == 0) {
        return STATUS_OK;
    }
    SCRATCH Vec3Array solved = {0};
    TRY(array_append(&solved, move.to, move.node_count));
    TRY(collisions_nudge(&step->world->collisions, &move));
    double ways[2] = {1, -1};
    TRY(energy_strain_changes(step->energy, move.from, solved.items, move.to, ways, 2, error));
    *strain = sqrt(larger(ways[0] + ways[1], 0));
    return STATUS_OK;
}

static Status solve(Step *step, const Scheme *scheme, double time, Effort effort,
                    StepResult *result, FrameOutput *output)
{
    Collisions *collisions = &step->world->collisions;
    Move move = step_move(step);
    bool carries = false;
    TRY(predict(step, scheme, time));
    rigid_moves_begin(&step->rigids, &step->bodies, &step->world->packed, move.loads);
    TRY(collisions_begin_step(collisions, &move, scheme->length, &carries));
    TRY(minimise(step, scheme, time, effort, carries, &result->newton, output));
    double nudged = 0;
    TRY(nudge(step, &nudged, output->error));
    result->is_strained = !carries && nudged > FAILING_ERROR * result->newton.tolerance;
    bodies_measure(&step->bodies, &step->world->packed, move.to);
    result->failed = collisions->set.blocked > 0 || !(result->newton.error <= FAILING_ERROR);
    return STATUS_OK;
}

Status step_try(Step *step, const Scheme *scheme, double time, Effort effort, StepResult *result,
                FrameOutput *output)
{
    Collisions *collisions = &step->world->collisions;
    Move move = step_move(step);
    step->has_let_go = false;
    detector_forget_released(&collisions->detector);
    TRY_KINDS(step->kinds, begin_step, move.from);
    TRY(solve(step, scheme, time, effort, result, output));
    for (int releases = 0; releases < MOST_RELEASES && (!result->failed || effort != EFFORT_USUAL);
         releases++) {
        bool found = false;
        TRY(collisions_release(collisions, &move, world_overstretch_test(step->world),
                               result->failed, &found, &step->let_go_place));
        if (!found) {
            break;
        }
        step->has_let_go = true;
        step_discard(step);
        /* With less in the way it needs no patience, which would be paid for at each release. */
        TRY(solve(step, scheme, time, EFFORT_USUAL, result, output));
    }
    return STATUS_OK;
}

static void load_relaxing(Step *step, double length, const uint8_t *may_move)
{
    const Packed *packed = &step->world->packed;
    const Detector *detector = &step->world->collisions.detector;
    for (int node = 0; node < step->loads.count; node++) {
        int object = packed->node_objects.items[node];
        double mass = packed->fixed.items[node] ? 0 : packed->masses.items[node];
        mass *= may_move[object] ? 1 : HELD_MASSES;
        step->loads.items[node] = (NodeLoad){.inertia = mass / square(length)};
        if (mass > 0) {
            step->loads.items[node].target = pulls_drift(&detector->tangles, &detector->surfaces,
                                                         object, step->starts.items[node], length);
        }
    }
}

/* With no time, there is no damper. */
static void load_soft_pins(Step *step)
{
    const Packed *packed = &step->world->packed;
    for (int index = 0; index < packed->soft_pins.count; index++) {
        const SoftPin *pin = &packed->soft_pins.items[index];
        NodeLoad *load = &step->loads.items[pin->node];
        if (load->inertia > 0) {
            double stiffness =
                packed->masses.items[pin->node] * pin_spring(pin->target.weight).stiffness;
            Vec3 way =
                vec3_sub(pin_target_at(&pin->target, packed->time), step->starts.items[pin->node]);
            load->inertia += stiffness;
            load->target = vec3_lerp(load->target, way, stiffness / load->inertia);
        }
    }
}

Status step_try_relaxing(Step *step, double length, const uint8_t *may_move, bool is_held,
                         bool *is_solved, FrameOutput *output)
{
    World *world = step->world;
    Move move = step_move(step);
    SCRATCH ByteArray movers = {0};
    TRY(array_append(&movers, may_move, world->packed.objects.count));
    ties_spread(&step->ties, movers.items);
    load_relaxing(step, length, movers.items);
    if (is_held) {
        load_soft_pins(step);
        TRY_KINDS(step->kinds, begin_step, move.from);
    }
    bodies_measure(&step->bodies, &world->packed, world->packed.positions.items);
    rigid_moves_begin(&step->rigids, &step->bodies, &world->packed, move.loads);
    step->tolerance = step_tolerance(world);
    TRY(energy_start_step(step->energy, move.from, length));
    TRY(energy_set_loads(step->energy, move.from, move.loads));
    TRY(collisions_begin_relaxing(&world->collisions, &move, length));
    NewtonProblem problem = problem_of(step, length, world->packed.time);
    problem.kinds = is_held ? step->kinds : NULL;
    NewtonResult result;
    trapped_air_begin_step(&step->air, false);
    TRY(newton_solve(&problem, &result, output));
    *is_solved = result.error <= FAILING_ERROR;
    return collisions_nudge(&world->collisions, &move);
}

Status step_matrix(Step *step, const Scheme *scheme, double time, MatrixCopy *matrix, Error *error)
{
    Move move = step_move(step);
    TRY(predict(step, scheme, time));
    kinematic_aim(&step->world->collisions.kinematic, &move);
    TRY(energy_move(step->energy, move.from, move.to, 0));
    energy_linearise(step->energy);
    TRY(energy_sum_forces(step->energy, false));
    TRY(system_assemble(energy_system(step->energy), error));
    return system_copy_matrix(energy_system(step->energy), matrix, error);
}
