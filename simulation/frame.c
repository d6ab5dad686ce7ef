#include "simulation/frame.h"

#include <string.h>

#include "base/os/clock.h"
#include "simulation/attachments/attachments.h"
#include "simulation/attachments/binding.h"
#include "simulation/attachments/riders.h"
#include "simulation/start/prestrain.h"
#include "simulation/start/untangling.h"
#include "simulation/step/energy_budget.h"
#include "simulation/step/pin_jumps.h"
#include "simulation/step/step_size.h"

static Status start_objects(const Model *model, State *state)
{
    for (int object = 0; object < model_soft_count(model); object++) {
        ObjectId id = model_object(model, object);
        TRY(KINDS[id.kind]->start(model, id.index, state));
    }
    return STATUS_OK;
}

static Status remesh(Kinds *kinds, State *state, FrameOutput *output)
{
    double started = clock_seconds();
    TRY_KINDS(kinds, remesh, state, output);
    output->report.remesh_seconds += clock_seconds() - started;
    return STATUS_OK;
}

static Status count(const Model *model, State *state, FrameReport *report)
{
    for (int object = 0; object < model_soft_count(model); object++) {
        ObjectId id = model_object(model, object);
        TRY(KINDS[id.kind]->count(model, state, id.index, model_can_tear(model), report));
    }
    return STATUS_OK;
}

static Status part(Step *step, State *state, bool is_assembled, FrameOutput *output)
{
    TRY(separate_start(step->world, state));
    TRY(is_assembled ? STATUS_OK : attachments_sink(step->world, state, output->error));
    TRY(untangle_start(step, state, is_assembled, output));
    TRY(is_assembled ? let_out_assembled(step, state, output) : STATUS_OK);
    return warn_of_crossed_start(step->world, state, is_assembled, output->warnings);
}

Status frame_start(Step *step, State *state, FrameOutput *output)
{
    const Model *model = step->world->model;
    state->frame = model_first_frame(model);
    output->report = (FrameReport){.frame = state->frame};
    TRY(start_objects(model, state));
    TRY(remesh(step->kinds, state, output));
    TRY_KINDS(step->kinds, arrange, state);
    TRY(part(step, state, false, output));
    TRY(attachments_start(step->world, state, output->error));
    return count(model, state, &output->report);
}

static Status assemble(Step *step, State *state, FrameOutput *output)
{
    SCRATCH RiderArray riders = {0};
    TRY(riders_find(step->world, state, &riders, output->error));
    TRY_KINDS(step->kinds, assemble, state, output);
    TRY(riders_place(step->world, &riders, state));
    return ties_rebind(step->world, state);
}

static Status tear(Step *step, State *state, double seconds_left, FrameOutput *output)
{
    const Model *model = step->world->model;
    BreakResult result;
    state->elapsed = 1 / model->fps - seconds_left;
    TRY(step_store_state(step, state));
    double started = clock_seconds();
    TRY(kinds_tear(step->kinds, state, step_size_has_settled(model, state), &result, output));
    output->report.remesh_seconds += clock_seconds() - started;
    if (result.broke) {
        step_size_follow_tear(model, state);
    }
    TRY(result.changed ? step_load_state(step, state, output->error) : STATUS_OK);
    state->elapsed = 0;
    return STATUS_OK;
}

static Status take_steps(Step *step, State *state, bool *is_overdrawn, FrameOutput *output)
{
    const Model *model = step->world->model;
    TRY(step_load_state(step, state, output->error));
    TRY(pins_refuse_jumps(model, &step->world->packed, state->frame + 1, output->error));
    SCOPED(energy_budget_free) EnergyBudget budget = {0};
    TRY(energy_budget_open(&budget, step, state));
    FrameProgress progress = {.seconds_left = 1 / model->fps};
    while (progress.seconds_left > 0) {
        double left_before = progress.seconds_left;
        TRY(step_size_advance(step, state, &progress, output));
        /* The strain that a failed step leaves means nothing. */
        if (progress.seconds_left < left_before && state->last_step > 0 && model_can_tear(model)) {
            TRY(tear(step, state, progress.seconds_left, output));
        }
    }
    TRY(energy_budget_close(&budget, step, is_overdrawn, output->error));
    *is_overdrawn &= progress.unsolved == 0 && state->crossings.count == 0;
    return STATUS_OK;
}

/* BDF2's error and what the steps leave unsolved can raise a cloth that has nearly stopped, with no
 * speed left to take that from. The frame is then taken again, with less of both. Nothing drives
 * it, so its steps have changed only their own lengths in the state. */
static Status step_through(Step *step, State *state, FrameOutput *output)
{
    const Model *model = step->world->model;
    const double lengths[2] = {state->last_step, state->next_step};
    int earlier_steps = output->report.steps;
    bool is_overdrawn = false;
    TRY(take_steps(step, state, &is_overdrawn, output));
    if (is_overdrawn) {
        double taken = state->last_step;
        state->last_step = lengths[0];
        state->next_step = lengths[1];
        step_size_prepare_retake(model, state, taken);
        output->report.steps = earlier_steps;
        step->is_retake = true;
        Status status = take_steps(step, state, &is_overdrawn, output);
        step->is_retake = false;
        TRY(status);
    }
    energy_discard_blocks(step->energy);
    state->frame++;
    TRY(air_carry_eddies(&step->world->packed.air, state->frame / model->fps, &state->eddies));
    return step_store_state(step, state);
}

Status frame_advance(Step *step, State *state, FrameOutput *output)
{
    World *world = step->world;
    FrameReport *report = &output->report;
    double started = clock_seconds();
    *report = (FrameReport){.frame = state->frame + 1};
    world->collisions.set.seconds = 0;
    int age = state->frame - model_first_frame(world->model);
    bool has_garment = memchr(world->is_assembled.items, true, (size_t)world->is_assembled.count);
    bool assembles = has_garment && age == 0;
    TRY(age == 0 ? release_prestrain(step, state, output) : STATUS_OK);
    TRY(assembles ? assemble(step, state, output) : STATUS_OK);
    TRY(remesh(step->kinds, state, output));
    TRY(assembles ? part(step, state, true, output) : STATUS_OK);
    TRY(assembles ? ties_rebind(world, state) : STATUS_OK);
    /* Its first refining finds the pleats that a coarse mesh had taken up. */
    TRY(has_garment && age == 1 ? let_out_assembled(step, state, output) : STATUS_OK);
    TRY(step_through(step, state, output));
    TRY(count(world->model, state, report));
    TRY_KINDS(step->kinds, warn, output);
    report->kinetic_energy = packed_kinetic_energy(&world->packed);
    report->contact_seconds = world->collisions.set.seconds;
    report->solve_seconds =
        clock_seconds() - started - report->contact_seconds - report->remesh_seconds;
    return STATUS_OK;
}
