#include "simulation/step/step_size.h"

#include "simulation/attachments/attachments.h"
#include "simulation/bodies/spin_limit.h"
#include "simulation/step/local_error.h"

/* s: short enough for cloth's flutter, which is seldom above 10 Hz. */
static const double USUAL_STEP = 1.0 / 96;
/* s: while all moves slowly, steps grow from that to this. */
static const double LONG_STEP = 1.0 / 24;
/* s: but only to this while pins or colliders move. Cloth that is driven buckles, and a longer step
 * would be late to follow. */
static const double DRIVEN_STEP = 1.0 / 48;
/* s: until then, cloth that has been let go is slow only because it has yet to gain speed. */
static const double EARLIEST_LONG_STEP = 0.33;
/* One that turns out this many times too long for what happened in it is taken again. */
static const double TOO_LONG = 1.9;
/* A step that fails is halved, down to this share of the usual step, where it is taken with a
 * warning. */
static const double SHORTEST_STEP = 1.0 / 16;
/* If more than this many in a frame are, shortening does not help, and each further one doubles
 * that share. So a frame that cannot be solved costs about twenty steps, not all that would fit. */
static const int MOST_SHORT_FAILURES = 4;
/* The error of a step's first guess grows with the square of its length, so several short steps
 * can cost less than a long one. Steps grow and shrink by this to take about so many iterations:
 * cloth that slides in tight contact takes six or more at any length. */
static const double STEP_CHANGE = 1.25;
static const int FEW_ITERATIONS = 8;
static const int MANY_ITERATIONS = 14;
/* Under this share of the usual step the guess is not at fault, but pairs that go in and out of
 * contact at any length. Only a failure or the motion itself then keeps steps short. */
static const double CHEAPEST_STEP = 1.0 / 4;
/* The share of the usual step that follows a cut. A tear gains a few edges a step, and must
 * outrun the load that drives it. */
static const double TEARING_STEP = 1.0 / 4;
/* A frame that is taken again starts with this share of the step that it had ended with. */
static const double RETAKE_STEP = 1.0 / 3;
/* BDF2 is stable while no step is over 2.41 times the one before. */
static const double FASTEST_GROWTH = 2;

static double longest_step(const Model *model)
{
    return smaller(model->solver.max_step > 0 ? model->solver.max_step : LONG_STEP, 1 / model->fps);
}

static double usual_step(const Model *model)
{
    double longest = longest_step(model);
    return model->solver.max_step > 0 ? longest : smaller(longest, USUAL_STEP);
}

static double shortest_step(const Model *model, const FrameProgress *progress)
{
    int doublings = int_max(progress->unsolved - MOST_SHORT_FAILURES, 0);
    return usual_step(model) * smaller(ldexp(SHORTEST_STEP, doublings), 1);
}

static double wanted_step(const Model *model, const State *state)
{
    return state->next_step > 0 ? smaller(state->next_step, longest_step(model))
                                : usual_step(model);
}

/* s: a tie that changes within this of a step's start or the frame's end does so there. */
static double tie_rounding(const Model *model)
{
    return SHORTEST_STEP * usual_step(model) / 2;
}

/* Divides what is left of the frame, or of the time until a tie changes, into equal steps. */
static Scheme next_scheme(const Model *model, const State *state, double seconds_left)
{
    double start = (state->frame + 1) / model->fps - seconds_left;
    double to_change = attachments_next_change(model, start + tie_rounding(model)) - start;
    seconds_left = to_change < seconds_left - tie_rounding(model) ? to_change : seconds_left;
    double steps = ceil(seconds_left / wanted_step(model, state) * (1 - 1e-9));
    return scheme_for(seconds_left / steps, state->last_step);
}

Scheme step_size_first(const Model *model, const State *state)
{
    return next_scheme(model, state, 1 / model->fps);
}

static double length_after(double wanted, double usual, const Scheme *scheme,
                           const StepResult *result)
{
    bool is_too_short = wanted < CHEAPEST_STEP * usual;
    if (result->newton.iterations >= MANY_ITERATIONS) {
        return is_too_short ? wanted : wanted / STEP_CHANGE;
    }
    double most_growth = wanted < usual ? STEP_CHANGE : FASTEST_GROWTH;
    double growth = result->newton.iterations <= FEW_ITERATIONS || is_too_short ? most_growth : 1;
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
                     "A step did not converge, so things may stretch or twitch here. Slow the "
                     "motion, or lower solver.max_step.");
}

static Status tell_watcher(const Step *step, double share, const FrameOutput *output)
{
    const SimulationWatcher *watcher = &output->watcher;
    return watcher->step_done ? watcher->step_done(watcher->context, share, step->starts.items)
                              : STATUS_OK;
}

/* A pin lets go at the nearest start of a step, and a tie changes on time. The history is then of
 * another motion. */
static Status change_holds(Step *step, State *state, double seconds_left, Error *error)
{
    double start = (state->frame + 1) / step->world->model->fps - seconds_left;
    double length = next_scheme(step->world->model, state, seconds_left).length;
    bool changed = false;
    TRY(step_change_holds(step, state, start + length / 2, start + tie_rounding(step->world->model),
                          &changed, error));
    if (changed) {
        state->last_step = 0;
    }
    return STATUS_OK;
}

/* For a frame that ends at `time`. Gusts would pass unseen between long steps, and so would the
 * start of what a new setting moves. */
static bool allows_long_steps(const World *world, double time)
{
    for (int pin = 0; pin < world->packed.pins.count; pin++) {
        if (world->packed.pins.items[pin].group->until <= time) {
            return false;
        }
    }
    return model_age(world->model, time) > EARLIEST_LONG_STEP && !model_has_gusts(world->model) &&
           !world->model->settings_change &&
           attachments_next_change(world->model, time - 2 / world->model->fps) > time;
}

/* The mean move of the pins and colliders that move. False if none does. */
static bool find_drive(const Step *step, Vec3 *shift)
{
    const IntArray *movers = &step->world->collisions.kinematic.movers;
    int count = 0;
    Vec3 sum = {0};
    for (int index = 0; index < movers->count; index++) {
        int point = movers->items[index];
        Vec3 own = vec3_sub(step->ends.items[point], step->starts.items[point]);
        count += vec3_length_squared(own) > 0;
        sum = vec3_add(sum, own);
    }
    *shift = vec3_scale(sum, 1.0 / int_max(count, 1));
    return count > 0;
}

/* The longest step that suits the motion of the one just tried. */
static double allowed_step(const Step *step, const Scheme *scheme, bool may_be_long)
{
    const Model *model = step->world->model;
    double usual = usual_step(model);
    Vec3 shift = {0};
    double longest = may_be_long ? longest_step(model) : usual;
    if (may_be_long && find_drive(step, &shift)) {
        longest = smaller(longest, DRIVEN_STEP);
    }
    return local_error_length(scheme, &step->world->packed, &step->bodies, step->ends.items,
                              vec3_scale(shift, 1 / scheme->length),
                              (StepRange){SHORTEST_STEP * usual, usual, longest});
}

Status step_size_advance(Step *step, State *state, FrameProgress *progress, FrameOutput *output)
{
    const Model *model = step->world->model;
    double usual = usual_step(model);
    double shortest = shortest_step(model, progress);
    double frame_end = (state->frame + 1) / model->fps;
    bool may_be_long = usual < longest_step(model) && allows_long_steps(step->world, frame_end);
    state->next_step = may_be_long ? state->next_step : smaller(state->next_step, usual);
    double wanted = wanted_step(model, state);
    TRY(change_holds(step, state, progress->seconds_left, output->error));
    Scheme scheme = next_scheme(model, state, progress->seconds_left);
    double left_after = progress->seconds_left - scheme.length;
    if (left_after <= 0) {
        pool_hurry(step->world->pool); /* what waits for gaps must not outlast the frame */
    }
    if (model->rigids.count > 0) {
        limit_spins(&step->bodies, &step->world->packed,
                    local_error_fastest_spin(SHORTEST_STEP * usual));
    }
    StepResult result = {0};
    bool can_shorten = wanted > shortest;
    /* Failures in a row mean that the scene asks the impossible, and patience only costs time. */
    Effort last_resort = state->last_step > 0 ? EFFORT_PATIENT : EFFORT_SHORTEST;
    Effort effort = can_shorten ? EFFORT_USUAL : last_resort;
    TRY(step_try(step, &scheme, frame_end - left_after, effort, &result, output));
    bool is_solved = !result.failed && !result.is_strained;
    if (!is_solved && can_shorten) {
        state->next_step = larger(scheme.length / 2, shortest);
        step_discard(step);
        return STATUS_OK;
    }
    double allowed = is_solved ? allowed_step(step, &scheme, may_be_long) : usual;
    if (scheme.length > TOO_LONG * allowed) {
        state->next_step = allowed;
        step_discard(step);
        return STATUS_OK;
    }
    TRY(result.failed ? report_failure(step, &result, output) : STATUS_OK);
    TRY(step_accept(step, &scheme, is_solved, state, output));
    *progress = (FrameProgress){left_after, progress->unsolved + !is_solved};
    state->last_step = is_solved ? scheme.length : 0;
    state->next_step = smaller(allowed, larger(length_after(wanted, usual, &scheme, &result),
                                               shortest_step(model, progress)));
    return tell_watcher(step, step->is_retake ? 1 : 1 - left_after * model->fps, output);
}

void step_size_prepare_retake(const Model *model, State *state, double taken)
{
    double shorter = larger(RETAKE_STEP * taken, 2 * SHORTEST_STEP * usual_step(model));
    state->next_step = smaller(shorter, wanted_step(model, state));
}

void step_size_follow_tear(const Model *model, State *state)
{
    state->next_step = smaller(TEARING_STEP * usual_step(model), state->next_step);
}

bool step_size_has_settled(const Model *model, const State *state)
{
    return state->last_step > 2 * TEARING_STEP * usual_step(model);
}
