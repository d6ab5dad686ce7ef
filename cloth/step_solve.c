/* Finds where a step ends, without taking it. */
#include "cloth/contact/clearance.h"
#include "cloth/contact/sweeper.h"
#include "cloth/contact/untangle/pulls.h"
#include "cloth/contact/yield/release.h"
#include "cloth/sewing.h"
#include "cloth/step.h"

/* m/s: an error in the velocity of all the cloth, or as much energy in any other form. */
static const double DEFAULT_TOLERANCE = 0.05;
/* Added to that: this share of the cloth's mean speed. */
static const double TOLERANCE_PER_SPEED = 0.05;
/* A scene counts as no heavier than this many times its cloth, whose error a solid would hide. */
static const double MOST_CLOTH_MASSES = 10;

/* A share of the gap. Cloth that slides on a moving collider meets new faces in every iteration,
 * and so much error in each pair's separation is allowed besides. */
static const double GAP_TOLERANCE = 0.06;

/* An object with this many times its mass stays where it is, and needs no new tables for that. */
static const double HELD_MASSES = 1e12;

/* A step this many times over its tolerance has failed. */
static const double FAILING_ERROR = 4;

enum {
    /* Each may find more of a collider that has to let go. */
    MOST_RELEASES = 3
};

static double free_mass(const Packed *packed, int first, int end)
{
    double mass = 0;
    for (int node = first; node < end; node++) {
        mass += packed->fixed.items[node] ? 0 : packed->masses.items[node];
    }
    return mass;
}

/* The energy norm of an error of the scene's tolerance in every free node's velocity. */
static double tolerance_of(const Step *step)
{
    double cloth = free_mass(&step->packed, 0, step->packed.first_solid_node);
    double mass =
        cloth + free_mass(&step->packed, step->packed.first_solid_node, step->packed.masses.count);
    if (mass == 0) {
        return INFINITY;
    }
    double counted = cloth > 0 ? smaller(mass, MOST_CLOTH_MASSES * cloth) : mass;
    if (step->model->solver.tolerance > 0) {
        return step->model->solver.tolerance * sqrt(counted);
    }
    double speed = sqrt(2 * packed_kinetic_energy(&step->packed) / mass);
    return (DEFAULT_TOLERANCE + TOLERANCE_PER_SPEED * speed) * sqrt(counted);
}

typedef struct Guessing {
    Step *step;
    const Scheme *scheme;
    double time;
} Guessing;

static Status start_elements(void *context)
{
    const Guessing *guessing = context;
    Step *step = guessing->step;
    step->tolerance = tolerance_of(step);
    return energy_start_step(step->energy, step->starts.items, guessing->scheme->length);
}

static Status load_nodes(void *context)
{
    const Guessing *guessing = context;
    Step *step = guessing->step;
    integrator_predict(guessing->scheme, step->model, &step->packed, step->ends.items);
    integrator_load(guessing->scheme, guessing->time, step->model, &step->packed, step->ends.items,
                    step->loads.items);
    return STATUS_OK;
}

static Status guess(Step *step, const Scheme *scheme, double time)
{
    Move move = step_move(step);
    TRY(pool_overlap(step->pool, start_elements, load_nodes, &(Guessing){step, scheme, time}));
    TRY(driven_aim(&step->driven, &move, time));
    return energy_set_loads(step->energy, move.from, move.loads);
}

static NewtonProblem problem_of(Step *step, double length, double time)
{
    NewtonProblem problem = {
        .device = step->device,
        .energy = step->energy,
        .response = &step->response,
        .driven = &step->driven,
        .host = &step->host,
        .length = length,
        .time = time,
        .move = step_move(step),
        .direction = step->direction.items,
        .tolerance = step->tolerance,
        .aim = 1,
        .angles_are_fresh = step->angles_are_fresh,
    };
    step->angles_are_fresh = false;
    return problem;
}

static Status solve(Step *step, const Scheme *scheme, double time, Effort effort,
                    StepResult *result, FrameOutput *output)
{
    Move move = step_move(step);
    TRY(guess(step, scheme, time));
    release_aim(&step->driven, &move);
    bool carries = step->driven.has_offsets || driven_collider_moves(&step->driven, &move);
    TRY(carries ? response_carry(&step->response, &move) : STATUS_OK);
    TRY(driven_recover(&step->driven, &move, scheme->length));
    pulls_move_pins(&step->driven, &move, scheme->length);
    TRY((carries ? response_sweep_carried : response_sweep)(&step->response, &move));
    NewtonProblem problem = problem_of(step, scheme->length, time);
    problem.guides = &step->guides;
    problem.thread_pulls = &step->thread_pulls.pulls;
    problem.is_patient = effort == EFFORT_PATIENT;
    if (step->model->solver.tolerance == 0) {
        problem.gap_error = carries ? GAP_TOLERANCE : 0;
        problem.aim = sewing_tolerance_share(step->model, &step->packed, time);
    }
    TRY(newton_solve(&problem, &result->newton, output));
    TRY(clearance_nudge(&step->driven, &move));
    result->failed = step->response.blocked > 0 || !(result->newton.error <= FAILING_ERROR);
    return STATUS_OK;
}

Status step_try(Step *step, const Scheme *scheme, double time, Effort effort, StepResult *result,
                FrameOutput *output)
{
    Move move = step_move(step);
    step->has_let_go = false;
    sweeper_forget_released(step->response.sweeper);
    TRY(thread_pulls_find(&step->thread_pulls, &step->response.sweeper->surfaces, &step->packed,
                          move.from));
    TRY(solve(step, scheme, time, effort, result, output));
    for (int releases = 0; releases < MOST_RELEASES && (!result->failed || effort != EFFORT_USUAL);
         releases++) {
        bool found = false;
        TRY(release_find(&step->driven, &move, result->failed, &found, &step->let_go_place));
        if (!found) {
            break;
        }
        step->has_let_go = true;
        TRY(step_discard(step));
        TRY(solve(step, scheme, time, EFFORT_USUAL, result, output));
    }
    return STATUS_OK;
}

Status step_try_relaxing(Step *step, double length, const uint8_t *may_move, FrameOutput *output)
{
    Move move = step_move(step);
    const Packed *packed = &step->packed;
    for (int node = 0; node < move.node_count; node++) {
        double mass = packed->fixed.items[node] ? 0 : packed->masses.items[node];
        mass *= may_move[packed->node_objects.items[node]] ? 1 : HELD_MASSES;
        step->loads.items[node] = (NodeLoad){.inertia = mass / square(length)};
        if (mass > 0) {
            step->loads.items[node].target = pulls_drift(
                step->response.sweeper, packed->node_objects.items[node], move.from[node], length);
        }
    }
    step->tolerance = tolerance_of(step);
    TRY(energy_start_step(step->energy, move.from, length));
    TRY(energy_set_loads(step->energy, move.from, move.loads));
    pulls_move_pins(&step->driven, &move, length);
    TRY(response_sweep(&step->response, &move));
    NewtonProblem problem = problem_of(step, length, packed->time);
    NewtonResult result;
    TRY(newton_solve(&problem, &result, output));
    return clearance_nudge(&step->driven, &move);
}

Status step_matrix(Step *step, const Scheme *scheme, double time, MatrixCopy *matrix, Error *error)
{
    TRY(guess(step, scheme, time));
    TRY(energy_move(step->energy, step->starts.items, step->ends.items, 0));
    TRY(energy_linearise(step->energy, NULL));
    TRY(system_assemble(energy_system(step->energy), error));
    return system_copy_matrix(energy_system(step->energy), matrix, error);
}
