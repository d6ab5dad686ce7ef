#include "simulation/simulation.h"

#include <stdlib.h>

#include "simulation/frame.h"
#include "simulation/start/preroll.h"
#include "simulation/step/step_size.h"

struct Simulation {
    World world;
    Kinds kinds;
    Step step;
    State next; /* the frame being made, so that a failure leaves the caller's alone */
};

static Status create_parts(Simulation *made, const Model *model, Device *device, Pool *pool)
{
    /* On the host's own cores, a tree that is asked as it is needed is faster than a grid. */
    TRY(world_init(&made->world, model, KINDS, device_info(device)->is_gpu ? device : NULL, pool));
    TRY(kinds_open(&made->kinds, &made->world));
    return step_init(&made->step, &made->world, &made->kinds, device);
}

Status simulation_create(const Model *model, Device *device, Pool *pool, Simulation **simulation,
                         Error *error)
{
    Simulation *made = calloc(1, sizeof *made);
    Status status = made ? create_parts(made, model, device, pool) : STATUS_NO_MEMORY;
    if (status != STATUS_OK) {
        simulation_free(made);
        return FAIL(error, status, "not enough memory to start the simulation");
    }
    *simulation = made;
    return STATUS_OK;
}

void simulation_free(Simulation *simulation)
{
    if (!simulation) {
        return;
    }
    step_free(&simulation->step);
    kinds_close(&simulation->kinds);
    world_free(&simulation->world);
    state_free(&simulation->next);
    free(simulation);
}

/* Has `make` make a frame, and words the failures that contact leaves without a message: a
 * device's, which stays on the device, and points that are not finite. */
static Status explained(Status (*make)(Step *, State *, FrameOutput *), Step *step, State *state,
                        FrameOutput *output)
{
    Error *error = output->error;
    Error earlier = *error;
    error->message[0] = '\0';
    Status status = make(step, state, output);
    if (status == STATUS_OK) {
        *error = earlier;
    } else if (status == STATUS_DEVICE) {
        (void)device_check(step->device, error);
    } else if (status == STATUS_FAILED && !error->message[0]) {
        error_write(error, "frame %d: positions are not finite", output->report.frame);
    }
    return status;
}

static Status make_next(Simulation *simulation, const State *state, bool shares,
                        FrameOutput *output)
{
    int old_warnings = output->warnings->count;
    TRY(state_copy_for_frame(&simulation->next, state, shares, simulation->step.world->pool));
    Status status = explained(frame_advance, &simulation->step, &simulation->next, output);
    output->warnings->count = status == STATUS_OK ? output->warnings->count : old_warnings;
    return status;
}

Status simulation_prepare(Simulation *simulation, const State *state, FrameOutput *output)
{
    return make_next(simulation, state, false, output);
}

void simulation_take(Simulation *simulation, State *state)
{
    State old = *state;
    *state = simulation->next;
    simulation->next = old;
}

Status simulation_advance(Simulation *simulation, State *state, FrameOutput *output)
{
    Status status =
        make_next(simulation, state, !model_may_edit_meshes(simulation->world.model), output);
    if (status == STATUS_OK) {
        simulation_take(simulation, state);
    }
    state_unshare(&simulation->next, state);
    return status;
}

Status simulation_start(Simulation *simulation, State *state, FrameOutput *output)
{
    int old_warnings = output->warnings->count;
    TRY(explained(frame_start, &simulation->step, state, output));
    while (state->frame < 0) {
        FrameReport before = output->report;
        TRY(simulation_advance(simulation, state, output));
        preroll_add_work(&before, &output->report);
    }
    preroll_gather_warnings(output->warnings, old_warnings);
    TRY(preroll_launch(&simulation->world, state));
    output->report.kinetic_energy = packed_kinetic_energy(&simulation->world.packed);
    return STATUS_OK;
}

Status simulation_matrix(Simulation *simulation, const State *state, MatrixCopy *matrix,
                         Error *error)
{
    const Model *model = simulation->world.model;
    Scheme scheme = step_size_first(model, state);
    TRY(step_load_state(&simulation->step, state, error));
    return step_matrix(&simulation->step, &scheme, state->frame / model->fps + scheme.length,
                       matrix, error);
}
