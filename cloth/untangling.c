#include "cloth/untangling.h"

#include "cloth/contact/start.h"
#include "cloth/contact/sweeper.h"

enum {
    MOST_STEPS = 300,
    MOST_FRUITLESS_STEPS = 40,
};

/* s: long enough for a pull to take the cloth around it along, and to go two centimetres. */
static const double STEP_LENGTH = 1.0 / 24;
/* A step has gained something if it leaves this share of the least extent so far. */
static const double FRUITFUL_SHARE = 0.98;
/* The pulls grow by this share with each step that gains nothing. */
static const double INSISTENCE = 0.25;

static Status relax(Step *step, State *state, FrameOutput *output)
{
    Tangles *tangles = &step->response.sweeper->tangles;
    const SimulationWatcher *watcher = &output->watcher;
    TRY(step_take_state(step, state, output->error));
    double least = INFINITY;
    int fruitless = 0;
    for (int steps = 0; steps < MOST_STEPS && tangles->extent > 0; steps++) {
        fruitless = tangles->extent < FRUITFUL_SHARE * least ? 0 : fruitless + 1;
        least = fruitless == 0 ? tangles->extent : least;
        if (fruitless > MOST_FRUITLESS_STEPS) {
            break;
        }
        tangles_insist(tangles, 1 + INSISTENCE * fruitless);
        TRY(step_try_relaxing(step, STEP_LENGTH, output));
        TRY(step_take_relaxing(step, state));
        TRY(watcher->step_done ? watcher->step_done(watcher->context, 0, step->starts.items)
                               : STATUS_OK);
    }
    return step_give_state(step, state);
}

Status untangle_start(Step *step, State *state, FrameOutput *output)
{
    Sweeper *sweeper = step->response.sweeper;
    TRY(sweeper->tangles.extent > 0 ? relax(step, state, output) : STATUS_OK);
    return start_warn_of_crossings(sweeper, state, output->warnings);
}
