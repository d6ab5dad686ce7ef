#include "cloth/step.h"

#include <string.h>

#include "cloth/contact/clearance.h"
#include "cloth/contact/impact.h"
#include "cloth/contact/untangle/pulls.h"
#include "cloth/contact/yield/release.h"
#include "cloth/sewing.h"

/* m/s: an error in the velocity of all the cloth, or as much energy in any other form. */
static const double DEFAULT_TOLERANCE = 0.05;
/* Added to that: this share of the cloth's mean speed. */
static const double TOLERANCE_PER_SPEED = 0.05;
/* A scene counts as no heavier than this many times its cloth, whose error a solid would hide. */
static const double MOST_CLOTH_MASSES = 10;

/* A step this many times over its tolerance has failed. */
static const double FAILING_ERROR = 4;

enum {
    /* Each may find more of a collider that has to let go. */
    MOST_RELEASES = 3
};

Status step_init(Step *step, const Model *model, Device *device, Pool *pool, Sweeper *sweeper)
{
    step->model = model;
    step->device = device;
    step->pool = pool;
    step->packed.pool = pool;
    step->response = (Response){.model = model, .packed = &step->packed, .sweeper = sweeper};
    step->driven.response = &step->response;
    return energy_create(device, pool, &step->energy);
}

void step_free(Step *step)
{
    energy_free(step->energy);
    packed_free(&step->packed);
    response_free(&step->response);
    driven_free(&step->driven);
    guides_free(&step->guides);
    host_terms_free(&step->host);
    fracture_free(&step->fracture);
    array_free(&step->starts);
    array_free(&step->ends);
    array_free(&step->direction);
    array_free(&step->loads);
}

static Status set_mesh(Step *step, Error *error)
{
    step->angles_are_fresh = true;
    response_forget(&step->response);
    return energy_set_mesh(step->energy, step->model, &step->packed, error);
}

typedef struct Taking {
    Step *step;
    const State *state;
    Error *error;
} Taking;

static Status take_elements(void *context)
{
    const Taking *taking = context;
    Step *step = taking->step;
    TRY(pack(&step->packed, step->model, taking->state,
             state_time(taking->state, step->model->fps)));
    return set_mesh(step, taking->error);
}

static Status take_surfaces(void *context)
{
    const Taking *taking = context;
    return response_set_state(&taking->step->response, taking->state);
}

Status step_take_state(Step *step, const State *state, Error *error)
{
    TRY(device_overlap(step->device, take_elements, take_surfaces, &(Taking){step, state, error}));
    TRY(driven_take_state(&step->driven, state, &step->starts));
    TRY(guides_find(&step->guides, step->model, &step->packed, step->response.sweeper,
                    step->starts.items, step->packed.time));
    TRY(array_copy(&step->ends, &step->starts));
    TRY(array_resize_zeroed(&step->direction, step->packed.positions.count));
    return array_resize(&step->loads, step->packed.positions.count);
}

Status step_give_state(const Step *step, State *state)
{
    unpack(&step->packed, state);
    return driven_store(&step->driven, step->starts.items, state);
}

static Move move_of(const Step *step)
{
    return (Move){step->starts.items, step->ends.items, step->loads.items, step->loads.count};
}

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

Status step_release_pins(Step *step, double time, bool *released, Error *error)
{
    *released = packed_release_pins(&step->packed, time);
    return *released ? set_mesh(step, error) : STATUS_OK;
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
    Move move = move_of(step);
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
        .move = move_of(step),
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
    Move move = move_of(step);
    TRY(guess(step, scheme, time));
    release_aim(&step->driven, &move);
    TRY(driven_recover(&step->driven, &move, scheme->length));
    pulls_move_pins(&step->driven, &move, scheme->length);
    NewtonProblem problem = problem_of(step, scheme->length, time);
    problem.guides = &step->guides;
    problem.is_patient = effort == EFFORT_PATIENT;
    if (step->model->solver.tolerance == 0) {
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
    Move move = move_of(step);
    step->has_let_go = false;
    sweeper_forget_released(step->response.sweeper);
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
        TRY(solve(step, scheme, time, effort, result, output));
    }
    return STATUS_OK;
}

/* Still colliders never change, in either array. */
static Status start_from_ends(Step *step, State *state)
{
    memcpy(step->starts.items, step->ends.items, (size_t)step->loads.count * sizeof(Vec3));
    const IntArray *movers = &step->driven.movers;
    for (int index = 0; index < movers->count; index++) {
        step->starts.items[movers->items[index]] = step->ends.items[movers->items[index]];
    }
    driven_arrive(&step->driven, step->starts.items);
    return sweeper_follow_crossings(step->response.sweeper, step->starts.items, &state->crossings);
}

Status step_take(Step *step, const Scheme *scheme, State *state, FrameOutput *output)
{
    Move move = move_of(step);
    TRY(clearance_stop(&step->response, &move));
    integrator_finish(scheme, &step->packed, move.to);
    TRY(impacts_absorb(&step->response, &move, &step->packed));
    TRY(energy_flow(step->energy, &step->packed));
    output->report.steps++;
    output->report.contacts = step->response.pushing;
    if (step->has_let_go) {
        TRY(warn_once(output->warnings, "pinched", output->report.frame, step->let_go_place,
                      "A collider leaves the cloth no way out here, so it passes through, and the "
                      "cloth is brought back afterwards. Change the motion, or leave that part out "
                      "with contact_weights."));
    }
    return start_from_ends(step, state);
}

Status step_relax(Step *step, double length, State *state, FrameOutput *output)
{
    Move move = move_of(step);
    Packed *packed = &step->packed;
    for (int node = 0; node < move.node_count; node++) {
        double mass = packed->fixed.items[node] ? 0 : packed->masses.items[node];
        step->loads.items[node] = (NodeLoad){.inertia = mass / square(length)};
    }
    step->tolerance = tolerance_of(step);
    TRY(energy_start_step(step->energy, move.from, length));
    TRY(energy_set_loads(step->energy, move.from, move.loads));
    pulls_move_pins(&step->driven, &move, length);
    NewtonProblem problem = problem_of(step, length, packed->time);
    NewtonResult result;
    TRY(newton_solve(&problem, &result, output));
    TRY(clearance_nudge(&step->driven, &move));
    TRY(clearance_stop(&step->response, &move));
    memcpy(packed->positions.items, move.to, (size_t)move.node_count * sizeof(Vec3));
    return start_from_ends(step, state);
}

Status step_discard(Step *step)
{
    step->angles_are_fresh = true;
    response_forget(&step->response);
    return energy_clear_angles(step->energy);
}

Vec3 step_worst_place(const Step *step)
{
    for (int index = 0; index < step->response.touches.count; index++) {
        const Touch *touch = &step->response.touches.items[index];
        if (touch_is_blocked(touch)) {
            return step->starts.items[touch->points[0]];
        }
    }
    const Vec3 *direction = step->direction.items;
    int worst = 0;
    for (int node = 1; node < step->direction.count; node++) {
        if (vec3_length_squared(direction[node]) > vec3_length_squared(direction[worst])) {
            worst = node;
        }
    }
    return step->starts.items[worst];
}

Status step_matrix(Step *step, const Scheme *scheme, double time, MatrixCopy *matrix, Error *error)
{
    TRY(guess(step, scheme, time));
    TRY(energy_move(step->energy, step->starts.items, step->ends.items, 0));
    TRY(energy_linearise(step->energy, NULL));
    TRY(system_assemble(energy_system(step->energy), error));
    return system_copy_matrix(energy_system(step->energy), matrix, error);
}
