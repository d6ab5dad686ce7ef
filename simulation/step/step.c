#include "simulation/step/step.h"

#include <string.h>

#include "base/os/clock.h"
#include "contact/response/impact.h"
#include "contact/response/warm_start.h"
#include "simulation/attachments/attachments.h"
#include "simulation/bodies/rebound.h"
#include "simulation/step/dissipation.h"
#include "simulation/step/targets.h"

Status step_init(Step *step, World *world, Kinds *kinds, Device *device)
{
    *step = (Step){.world = world, .kinds = kinds, .device = device};
    return energy_create(world->kinds, device, world->pool, &step->energy);
}

void step_free(Step *step)
{
    energy_free(step->energy);
    host_terms_free(&step->host);
    bodies_free(&step->bodies);
    balance_free(&step->balance);
    trapped_air_free(&step->air);
    array_free(&step->ties, &step->pin_memories);
    array_free(&step->starts, &step->ends, &step->direction, &step->areas, &step->loads,
               &step->rigids);
}

static void forget(Step *step)
{
    step->is_fresh = true;
    collisions_forget(&step->world->collisions);
}

typedef struct Loading {
    Step *step;
    const State *state;
    Error *error;
} Loading;

static Status take_elements(void *context)
{
    const Loading *loading = context;
    World *world = loading->step->world;
    TRY(world_pack(world, loading->state));
    return energy_set_mesh(loading->step->energy, world->model, &world->packed, loading->error);
}

static Status take_surfaces(void *context)
{
    const Loading *loading = context;
    World *world = loading->step->world;
    double started = clock_seconds();
    Status status = world_set_surfaces(world, loading->state);
    world->collisions.set.seconds += clock_seconds() - started;
    return status;
}

Status step_load_state(Step *step, const State *state, Error *error)
{
    World *world = step->world;
    forget(step);
    TRY(device_overlap(step->device, take_elements, take_surfaces, &(Loading){step, state, error}));
    array_free(&world->nodes, &world->points); /* steps need neither */
    TRY(bodies_find(&step->bodies, &world->packed, energy_mesh_checksum(step->energy)));
    TRY(ties_locate(&(Layout){world, state, NULL}, &step->ties, error));
    TRY(trapped_air_load(&step->air, &world->packed, state));
    TRY(pin_offsets_load(&world->packed, state, world->model->fps, &step->pin_memories));
    TRY(rigid_moves_reset(&step->rigids, &world->packed));
    TRY(warm_start_restore(&world->collisions.solver, &state->multipliers));
    TRY(targets_load_state(world, state, &step->starts));
    TRY_KINDS(step->kinds, begin_steps, &world->packed);
    TRY(array_copy(&step->ends, &step->starts));
    TRY(array_resize_zeroed(&step->direction, world->packed.positions.count));
    return array_resize(&step->loads, world->packed.positions.count);
}

Status step_store_state(const Step *step, State *state)
{
    world_unpack(step->world, state);
    TRY(trapped_air_store(&step->air, state));
    TRY(pin_offsets_store(&step->world->packed, &step->pin_memories, step->world->model->fps,
                          state));
    contact_set_keep(&step->world->collisions.set, &step->world->collisions.detector,
                     step->starts.items);
    TRY(warm_start_keep(&step->world->collisions.solver, &state->multipliers));
    return targets_store_state(step->world, step->starts.items, state);
}

Status step_change_holds(Step *step, State *state, double pin_time, double tie_time, bool *changed,
                         Error *error)
{
    World *world = step->world;
    Layout layout = {world, state, step->starts.items};
    TRY(attachments_follow(&layout, state, tie_time, changed, error));
    TRY(*changed ? ties_locate(&layout, &step->ties, error) : STATUS_OK);
    if (!packed_release_pins(&world->packed, pin_time)) {
        return STATUS_OK;
    }
    *changed = true;
    forget(step);
    TRY(targets_list_pins(world));
    return energy_set_mesh(step->energy, world->model, &world->packed, error);
}

/* Still colliders never change, in either array. */
static Status start_from_ends(Step *step, State *state)
{
    Collisions *collisions = &step->world->collisions;
    memcpy(step->starts.items, step->ends.items, (size_t)step->loads.count * sizeof(Vec3));
    const IntArray *movers = &collisions->kinematic.movers;
    for (int index = 0; index < movers->count; index++) {
        step->starts.items[movers->items[index]] = step->ends.items[movers->items[index]];
    }
    return collisions_arrive(collisions, step->starts.items, &state->crossings);
}

static Status warn_of_pinch(const Step *step, FrameOutput *output)
{
    int frame = output->report.frame;
    if (step->has_let_go) {
        return warn_once(
            output->warnings, "pinched", frame, step->let_go_place,
            "A collider leaves an object no way out here, so the two pass through each other until "
            "there is room. Change the motion, or leave that part out with contact_weights.");
    }
    int point = kinematic_far_off(&step->world->collisions.kinematic);
    return point < 0 ? STATUS_OK
                     : warn_once(output->warnings, "pinched", frame, step->starts.items[point],
                                 "A pin or a rigid collider would crush an object here, so it "
                                 "stays well short of where the scene has it. Move it less far.");
}

static Status finish_solved(Step *step, const Scheme *scheme)
{
    ContactSolver *solver = &step->world->collisions.solver;
    Packed *packed = &step->world->packed;
    Move move = step_move(step);
    integrator_finish(scheme, packed, &step->bodies, move.to);
    trapped_air_accept(&step->air);
    TRY(rebound_bodies(&step->bodies, packed, &solver->constraints, &move, scheme->length));
    return impacts_absorb(solver, &move, packed->velocities);
}

static Status finish_unsolved(Step *step, const Scheme *scheme, Error *error)
{
    World *world = step->world;
    UnsolvedStep unsolved = {step->energy,          &world->packed,  &step->host,
                             world->model->gravity, step_move(step), step->ends.count};
    double kinetic_energy = 0;
    TRY(collisions_stop(&world->collisions, &unsolved.move));
    TRY(dissipation_shorten(&unsolved, &kinetic_energy, error));
    /* A part of a turn, along straight lines, is not rigid. */
    TRY(unsolved.move.rigids ? collisions_stop(&world->collisions, &unsolved.move) : STATUS_OK);
    bodies_measure(&step->bodies, &world->packed, step->ends.items);
    integrator_finish(scheme, &world->packed, &step->bodies, step->ends.items);
    dissipation_limit_speeds(&world->packed, kinetic_energy);
    return STATUS_OK;
}

Status step_accept(Step *step, const Scheme *scheme, bool is_solved, State *state,
                   FrameOutput *output)
{
    Collisions *collisions = &step->world->collisions;
    Packed *packed = &step->world->packed;
    TRY(is_solved ? finish_solved(step, scheme) : finish_unsolved(step, scheme, output->error));
    TRY(energy_flow(step->energy, packed));
    output->report.steps++;
    output->report.contacts = collisions->solver.pushing;
    TRY(start_from_ends(step, state));
    if (!is_solved) {
        step_discard(step);
    }
    return warn_of_pinch(step, output);
}

Status step_accept_relaxing(Step *step, State *state)
{
    Move move = step_move(step);
    TRY(collisions_stop(&step->world->collisions, &move));
    trapped_air_accept(&step->air);
    memcpy(step->world->packed.positions.items, move.to, (size_t)move.node_count * sizeof(Vec3));
    return start_from_ends(step, state);
}

void step_discard(Step *step)
{
    forget(step);
    energy_restart(step->energy);
}

Vec3 step_worst_place(const Step *step)
{
    const ContactArray *contacts = &step->world->collisions.set.contacts;
    for (int index = 0; index < contacts->count; index++) {
        const Contact *contact = &contacts->items[index];
        if (contact_is_blocked(contact)) {
            return step->starts.items[contact->points[0]];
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
