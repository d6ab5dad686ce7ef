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

/* Flags the objects that cross, and those that these have come to touch. */
static void flag_involved(const Step *step, const State *state, uint8_t *involved)
{
    const Surfaces *surfaces = &step->response.sweeper->surfaces;
    for (int index = 0; index < state->crossings.count; index++) {
        involved[state->crossings.items[index].objects[0]] = true;
        involved[state->crossings.items[index].objects[1]] = true;
    }
    for (int index = 0; index < step->response.pairs.count; index++) {
        const int *points = step->response.pairs.items[index].touch.points;
        int objects[2] = {surfaces_object_of(surfaces, points[0]),
                          surfaces_object_of(surfaces, points[3])};
        if (surfaces_is_soft(surfaces, int_max(objects[0], objects[1])) &&
            (involved[objects[0]] || involved[objects[1]])) {
            involved[objects[0]] = true;
            involved[objects[1]] = true;
        }
    }
}

static Status relax(Step *step, State *state, ByteArray *involved, FrameOutput *output)
{
    Tangles *tangles = &step->response.sweeper->tangles;
    const SimulationWatcher *watcher = &output->watcher;
    TRY(step_take_state(step, state, output->error));
    TRY(array_resize_zeroed(involved, step->response.sweeper->surfaces.objects.count));
    double least = INFINITY;
    int fruitless = 0;
    for (int steps = 0; steps < MOST_STEPS && tangles->extent > 0; steps++) {
        fruitless = tangles->extent < FRUITFUL_SHARE * least ? 0 : fruitless + 1;
        least = fruitless == 0 ? tangles->extent : least;
        if (fruitless > MOST_FRUITLESS_STEPS) {
            break;
        }
        tangles_insist(tangles, 1 + INSISTENCE * fruitless);
        flag_involved(step, state, involved->items);
        TRY(step_try_relaxing(step, STEP_LENGTH, involved->items, output));
        TRY(step_take_relaxing(step, state));
        TRY(watcher->step_done ? watcher->step_done(watcher->context, 0, step->starts.items)
                               : STATUS_OK);
    }
    return step_give_state(step, state);
}

Status untangle_start(Step *step, State *state, FrameOutput *output)
{
    Sweeper *sweeper = step->response.sweeper;
    ByteArray involved = {0};
    Status status = sweeper->tangles.extent > 0 ? relax(step, state, &involved, output) : STATUS_OK;
    array_free(&involved);
    TRY(status);
    return start_warn_of_crossings(sweeper, state, output->warnings);
}
