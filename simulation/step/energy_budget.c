#include "simulation/step/energy_budget.h"

#include "simulation/step/dissipation.h"

/* Among several bodies, a gain may be another's, or what contact's barrier has given back. So each
 * loses at most this share of its kinetic energy, which is more than its own error mostly gains. */
static const double MOST_TAKEN = 0.04;

/* m/s: slower than this on the mean, a lone body has next to nothing that could be taken. */
static const double UNSEEN_SPEED = 0.005;

/* J/kg: a rise of 30 micrometres. */
static const double UNSEEN_GAIN = 3e-4;

void energy_budget_free(EnergyBudget *budget)
{
    array_free(&budget->positions, &budget->rigid_energies, &budget->pins);
}

/* Whether something may do work that is not counted here, or change the elements. */
static bool is_driven(const World *world, const State *state)
{
    const Packed *packed = &world->packed;
    const Kinematic *kinematic = &world->collisions.kinematic;
    bool driven = kinematic->movers.count > kinematic->pin_count || packed->soft_pins.count > 0 ||
                  packed->threads.count > 0 || packed->hangers.count > 0 ||
                  state->crossings.count > 0 || state->ties.count > 0 ||
                  world->model->attachments.count > 0 || packed->cavities.count > 0 ||
                  model_can_tear(world->model);
    for (int index = 0; index < packed->objects.count; index++) {
        const PackedObject *object = &packed->objects.items[index];
        driven |= world->model->air_density * vec3_length(object->wind) > 0 || object->flows;
    }
    return driven || model_has_active_field(world->model);
}

static double rigid_energy(const Step *step, const Body *body)
{
    Momenta momenta = body_momenta(&step->bodies, body, &step->world->packed, VELOCITY_NOW);
    MotionParts parts = body_parts_of(body, &momenta);
    return (parts.travel + parts.spin) / 2 -
           body->mass * vec3_dot(step->world->model->gravity, body->centre);
}

Status energy_budget_open(EnergyBudget *budget, Step *step, const State *state)
{
    const Packed *packed = &step->world->packed;
    budget->applies = !is_driven(step->world, state);
    if (!budget->applies) {
        return STATUS_OK;
    }
    budget->kinetic_energy = packed_kinetic_energy(packed);
    bodies_measure(&step->bodies, packed, packed->positions.items);
    FOR_EACH_BODY (&step->bodies, body) {
        TRY(array_push(&budget->rigid_energies, rigid_energy(step, body)));
    }
    for (int index = 0; index < packed->pins.count; index++) {
        TRY(array_push(&budget->pins, packed->pins.items[index].node));
    }
    return array_copy(&budget->positions, &packed->positions);
}

/* What free bodies have gained as wholes cannot be taken from them, and no other is to pay for it.
 */
static double gain_of_free_bodies(const EnergyBudget *budget, const Step *step)
{
    double gain = 0;
    for (int index = 0; index < step->bodies.list.count; index++) {
        const Body *body = &step->bodies.list.items[index];
        if (body->freedom == FREEDOM_ALL) {
            gain += larger(rigid_energy(step, body) - budget->rigid_energies.items[index], 0);
        }
    }
    return gain;
}

static bool pins_have_moved(const EnergyBudget *budget, const Packed *packed)
{
    for (int index = 0; index < budget->pins.count; index++) {
        int node = budget->pins.items[index];
        if (vec3_distance(budget->positions.items[node], packed->positions.items[node]) > 0) {
            return true;
        }
    }
    return false;
}

/* A change is found with the elements' own unknowns held, which adds the same to it both ways. Most
 * frames have lost energy even with that, and need no second way. */
static Status add_strain_gained(Energy *energy, const Vec3 *from, const Vec3 *to, double *gain,
                                Error *error)
{
    double forth = 1;
    double back = 1;
    TRY(energy_start_step(energy, from, 1));
    TRY(energy_strain_changes(energy, from, from, to, &forth, 1, error));
    if (*gain + forth < 0) {
        *gain += forth;
        return STATUS_OK;
    }
    TRY(energy_strain_changes(energy, from, to, from, &back, 1, error));
    *gain += (forth - back) / 2;
    return STATUS_OK;
}

/* From the motion that no conservation law protects: a free body's deformation, and all of
 * another's. Gives the energy that there was in that. */
static double take_back(const Bodies *bodies, Packed *packed, double gain)
{
    double spare = 0;
    FOR_EACH_BODY (bodies, body) {
        Momenta momenta = body_momenta(bodies, body, packed, VELOCITY_NOW);
        bool is_free = body->freedom == FREEDOM_ALL;
        spare += (is_free ? body_parts_of(body, &momenta).deformation : momenta.squares) / 2;
    }
    double lost = 1 - sqrt(1 - smaller(gain / spare, bodies->list.count > 1 ? MOST_TAKEN : 1));
    FOR_EACH_BODY (bodies, body) {
        Momenta momenta = body_momenta(bodies, body, packed, VELOCITY_NOW);
        Twist kept = body->freedom == FREEDOM_ALL ? body_twist_of(body, &momenta) : (Twist){0};
        FOR_EACH_MEMBER (bodies, body, node) {
            Vec3 arm = vec3_sub(packed->positions.items[node], body->centre);
            Vec3 own = vec3_sub(packed->velocities[VELOCITY_NOW].items[node], twist_at(kept, arm));
            for (int kind = 0; kind < VELOCITY_KINDS; kind++) {
                Vec3 *velocity = &packed->velocities[kind].items[node];
                *velocity = vec3_add_scaled(*velocity, own, -lost);
            }
        }
    }
    return spare;
}

/* J: a scene with less has nothing that could be seen to grow. */
static double unseen_energy(const Step *step)
{
    double speed = step->bodies.list.count == 1 ? UNSEEN_SPEED : 0;
    double energy = 0;
    FOR_EACH_BODY (&step->bodies, body) {
        double rippling = step->world->packed.objects.items[body->object].rippling;
        energy += body->mass * square(larger(rippling, speed)) / 2;
    }
    return energy;
}

Status energy_budget_close(const EnergyBudget *budget, Step *step, bool *is_overdrawn, Error *error)
{
    Packed *packed = &step->world->packed;
    *is_overdrawn = false;
    /* A pin that lets go in the frame moves too, and may have done work before that. */
    if (!budget->applies || pins_have_moved(budget, packed)) {
        return STATUS_OK;
    }
    const Vec3 *from = budget->positions.items;
    const Vec3 *to = packed->positions.items;
    double kinetic_energy = packed_kinetic_energy(packed);
    if (larger(kinetic_energy, budget->kinetic_energy) < unseen_energy(step)) {
        return STATUS_OK;
    }
    double gain = kinetic_energy - budget->kinetic_energy -
                  work_of_loads(packed, step->world->model->gravity, from, to);
    TRY(add_strain_gained(step->energy, from, to, &gain, error));
    gain -= gain > 0 && step->bodies.list.count > 1 ? gain_of_free_bodies(budget, step) : 0;
    if (gain > 0) {
        double left = gain - take_back(&step->bodies, packed, gain);
        /* What a free body gains as a whole, contact's barrier has given back. */
        const Body *body = step->bodies.list.items;
        *is_overdrawn = step->bodies.list.count == 1 &&
                        left - gain_of_free_bodies(budget, step) > UNSEEN_GAIN * body->mass;
    }
    return STATUS_OK;
}
