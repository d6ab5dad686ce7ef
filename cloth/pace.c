#include "cloth/pace.h"

#include "cloth/calm.h"
#include "cloth/pin_jumps.h"
#include "cloth/solid/ringing.h"

/* s: short enough for cloth's flutter, which is seldom above 10 Hz. */
static const double USUAL_STEP = 1.0 / 96;
/* s: while all is calm, steps grow from that to this. */
static const double CALM_STEP = 1.0 / 24;
/* One that turns out this many times too long for what happened in it is taken again. */
static const double TOO_LONG = 1.9;
/* A step that fails is halved, down to this share of the usual step, where it is taken with a
 * warning. */
static const double SHORTEST_STEP = 1.0 / 16;
/* The error of a step's first guess grows with the square of its length, so several short steps
 * can cost less than a long one. Steps grow and shrink by this to take about so many iterations:
 * cloth that slides in tight contact takes six or more at any length. */
static const double STEP_CHANGE = 1.25;
static const int FEW_ITERATIONS = 8;
static const int MANY_ITERATIONS = 14;
/* The share of the usual step that follows a cut. A tear gains a few edges a step, and must
 * outrun the load that drives it. */
static const double TEARING_STEP = 1.0 / 4;
/* BDF2 is stable while no step is over 2.41 times the one before. */
static const double FASTEST_GROWTH = 2;

static double longest_step(const Model *model)
{
    return smaller(model->solver.max_step > 0 ? model->solver.max_step : CALM_STEP, 1 / model->fps);
}

static double usual_step(const Model *model)
{
    double longest = longest_step(model);
    return model->solver.max_step > 0 ? longest : smaller(longest, USUAL_STEP);
}

static double wanted_step(const Model *model, const State *state)
{
    double usual = usual_step(model);
    return state->next_step > 0
               ? clamped(state->next_step, SHORTEST_STEP * usual, longest_step(model))
               : usual;
}

/* Divides what is left of the frame into equal steps. */
static Scheme next_scheme(const Model *model, const State *state, double seconds_left)
{
    double steps = ceil(seconds_left / wanted_step(model, state) * (1 - 1e-9));
    return scheme_for(seconds_left / steps, state->last_step);
}

Scheme pace_first_step(const Model *model, const State *state)
{
    return next_scheme(model, state, 1 / model->fps);
}

static double length_after(double wanted, double usual, const Scheme *scheme,
                           const StepResult *result)
{
    if (result->newton.iterations >= MANY_ITERATIONS) {
        return wanted / STEP_CHANGE;
    }
    double most_growth = wanted < usual ? STEP_CHANGE : FASTEST_GROWTH;
    double growth = result->newton.iterations <= FEW_ITERATIONS ? most_growth : 1;
    return smaller(wanted * growth, FASTEST_GROWTH * scheme->length);
}

/* A step that failed and cannot be shortened is still taken, as far as its iterations were finite.
 * Without contact, only the input can have made them overflow. */
static Status report_failure(const Step *step, const StepResult *result, FrameOutput *output)
{
    int frame = output->report.frame;
    if (!isfinite(result->newton.error) && step->host.terms.count == 0) {
        return FAIL(output->error, STATUS_FAILED,
                    "frame %d: the forces are too large to compute; check that the scene is in "
                    "metres, kilograms and seconds",
                    frame);
    }
    return warn_once(output->warnings, "not_converged", frame, step_worst_place(step),
                     "A step did not converge, so the cloth may stretch or twitch here. Slow the "
                     "motion, or lower solver.max_step.");
}

static Status tell_watcher(const Step *step, double share, const FrameOutput *output)
{
    const SimulationWatcher *watcher = &output->watcher;
    return watcher->step_done ? watcher->step_done(watcher->context, share, step->starts.items)
                              : STATUS_OK;
}

/* A pin lets go at the nearest start of a step. Its history would hold the cloth back. */
static Status release_pins(Step *step, State *state, double seconds_left, Error *error)
{
    double start = (state->frame + 1) / step->model->fps - seconds_left;
    double length = next_scheme(step->model, state, seconds_left).length;
    bool released = false;
    TRY(step_release_pins(step, start + length / 2, &released, error));
    if (released) {
        state->last_step = 0;
    }
    return STATUS_OK;
}

/* The longest step that suits the motion of the one just tried. */
static double allowed_step(const Step *step, const Scheme *scheme, bool may_be_calm)
{
    double usual = usual_step(step->model);
    double ringing = ringing_step_length(step->model, &step->packed, scheme, step->ends.items,
                                         SHORTEST_STEP * usual);
    return smaller(ringing,
                   may_be_calm ? larger(calm_step_length(step, scheme->length), usual) : usual);
}

/* Takes one step, or shortens the next one to try. */
static Status advance(Step *step, State *state, double *seconds_left, FrameOutput *output)
{
    const Model *model = step->model;
    double usual = usual_step(model);
    double frame_end = (state->frame + 1) / model->fps;
    bool may_be_calm = usual < longest_step(model) && calm_is_possible(step, frame_end);
    state->next_step = may_be_calm ? state->next_step : smaller(state->next_step, usual);
    double wanted = wanted_step(model, state);
    TRY(release_pins(step, state, *seconds_left, output->error));
    Scheme scheme = next_scheme(model, state, *seconds_left);
    double left_after = *seconds_left - scheme.length;
    StepResult result = {0};
    bool can_shorten = wanted > SHORTEST_STEP * usual;
    /* Failures in a row mean that the scene asks the impossible, and patience only costs time. */
    Effort last_resort = state->last_step > 0 ? EFFORT_PATIENT : EFFORT_SHORTEST;
    Effort effort = can_shorten ? EFFORT_USUAL : last_resort;
    TRY(step_try(step, &scheme, frame_end - left_after, effort, &result, output));
    double allowed = allowed_step(step, &scheme, may_be_calm);
    if (scheme.length > TOO_LONG * allowed) {
        state->next_step = allowed;
        return step_discard(step);
    }
    bool failed = result.failed;
    if (failed) {
        if (can_shorten) {
            state->next_step = scheme.length / 2;
            return step_discard(step);
        }
        TRY(report_failure(step, &result, output));
    }
    TRY(step_take(step, &scheme, state, output));
    *seconds_left = left_after;
    if (failed) {
        integrator_calm(&step->packed);
        TRY(step_discard(step));
    }
    state->last_step = failed ? 0 : scheme.length;
    state->next_step = smaller(allowed, length_after(wanted, usual, &scheme, &result));
    return tell_watcher(step, 1 - left_after * model->fps, output);
}

static Status tear(Step *step, Tearing *tearing, State *state, double seconds_left,
                   FrameOutput *output)
{
    TearResult result;
    state->elapsed = 1 / step->model->fps - seconds_left;
    TRY(step_give_state(step, state));
    bool cracked = false;
    TRY(fracture_advance(&step->fracture, step->model, &step->packed, &step->response.touches,
                         state, &cracked));
    bool is_settled = state->last_step > 2 * TEARING_STEP * usual_step(step->model);
    TRY(tearing_advance(tearing, state, is_settled, &result, output));
    if (result.tore || cracked) {
        state->next_step = smaller(TEARING_STEP * usual_step(step->model), state->next_step);
    }
    TRY(result.changed || cracked ? step_take_state(step, state, output->error) : STATUS_OK);
    state->elapsed = 0;
    return STATUS_OK;
}

Status pace_frame(Step *step, Tearing *tearing, State *state, FrameOutput *output)
{
    TRY(step_take_state(step, state, output->error));
    TRY(pins_refuse_jumps(step->model, &step->packed, state->frame + 1, output->error));
    for (double seconds_left = 1 / step->model->fps; seconds_left > 0;) {
        double left_before = seconds_left;
        TRY(advance(step, state, &seconds_left, output));
        /* The strain that a failed step leaves means nothing. */
        if (seconds_left < left_before && state->last_step > 0 && model_can_tear(step->model)) {
            TRY(tear(step, tearing, state, seconds_left, output));
        }
    }
    energy_rest(step->energy);
    state->frame++;
    return step_give_state(step, state);
}
