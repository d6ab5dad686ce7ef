#include "cloth/step.h"

#include <string.h>

#include "cloth/contact/clearance.h"
#include "cloth/contact/impact.h"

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
    thread_pulls_free(&step->thread_pulls);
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

Status step_release_pins(Step *step, double time, bool *released, Error *error)
{
    *released = packed_release_pins(&step->packed, time);
    return *released ? set_mesh(step, error) : STATUS_OK;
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
    step->response.is_current = true;
    return sweeper_follow_crossings(step->response.sweeper, step->starts.items, &state->crossings);
}

static Status warn_of_pinch(const Step *step, FrameOutput *output)
{
    int frame = output->report.frame;
    if (step->has_let_go) {
        return warn_once(
            output->warnings, "pinched", frame, step->let_go_place,
            "A collider leaves the cloth no way out here, so the two pass through each other until "
            "there is room. Change the motion, or leave that part out with contact_weights.");
    }
    int point = driven_far_off(&step->driven);
    return point < 0 ? STATUS_OK
                     : warn_once(output->warnings, "pinched", frame, step->starts.items[point],
                                 "A pin or a rigid collider would crush the cloth here, so it "
                                 "stays well short of where the scene has it. Move it less far.");
}

Status step_take(Step *step, const Scheme *scheme, State *state, FrameOutput *output)
{
    Move move = step_move(step);
    TRY(clearance_stop(&step->response, &move));
    integrator_finish(scheme, &step->packed, move.to);
    TRY(impacts_absorb(&step->response, &move, &step->packed));
    TRY(energy_flow(step->energy, &step->packed));
    output->report.steps++;
    output->report.contacts = step->response.pushing;
    TRY(start_from_ends(step, state));
    return warn_of_pinch(step, output);
}

Status step_take_relaxing(Step *step, State *state)
{
    Move move = step_move(step);
    TRY(clearance_stop(&step->response, &move));
    memcpy(step->packed.positions.items, move.to, (size_t)move.node_count * sizeof(Vec3));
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
