#include "contact/collisions.h"

#include "base/os/clock.h"
#include "contact/failsafe.h"
#include "contact/rigid_fit.h"
#include "contact/untangle/pulls.h"

/* s: a step is longer only while all moves slowly, so that few pairs meet or part in it. */
static const double CALM_STEP = 1.0 / 64;

/* A share of the gap: a pair that closes by this much, and ends this far inside it, has been hit.
 */
static const double IMPACT_DEPTH = 0.2;

enum {
    CONTACTS_PER_CHUNK = 512
};

Status collisions_init(Collisions *collisions, double frame_rate, Device *device, Pool *pool)
{
    const Surfaces *surfaces = &collisions->detector.surfaces;
    collisions->solver = (ContactSolver){.surfaces = surfaces,
                                         .kernels = pair_kernels(cpu_widest_instructions()),
                                         .pool = pool,
                                         .frame_rate = frame_rate};
    collisions->kinematic.surfaces = surfaces;
    return detector_init(&collisions->detector, device, pool);
}

void collisions_free(Collisions *collisions)
{
    detector_free(&collisions->detector);
    contact_set_free(&collisions->set);
    solver_free(&collisions->solver);
    kinematic_free(&collisions->kinematic);
}

void collisions_forget(Collisions *collisions)
{
    solver_forget(&collisions->solver);
    collisions->set.is_current = false;
    collisions->set.is_lent = false;
}

Status collisions_begin_step(Collisions *collisions, const Move *move, double length, bool *carries)
{
    Detector *detector = &collisions->detector;
    Kinematic *kinematic = &collisions->kinematic;
    ContactSet *set = &collisions->set;
    kinematic_aim(kinematic, move);
    release_aim(detector, kinematic, move);
    rigid_fit(move);
    *carries = kinematic->has_offsets || kinematic_collider_moves(kinematic, move);
    TRY(*carries ? contact_set_carry(set, detector, move) : STATUS_OK);
    TRY(kinematic_recover(kinematic, &set->contacts, move, length));
    pulls_move_pins(&detector->tangles.pulls, kinematic, move, length);
    if (*carries) {
        return contact_set_glance_carried(set, detector, move);
    }
    /* What touched as the last step ended is as good a start as a sweep of the guess. */
    return (set->is_current || length > CALM_STEP ? contact_set_carry
                                                  : contact_set_sweep)(set, detector, move);
}

Status collisions_begin_relaxing(Collisions *collisions, const Move *move, double length)
{
    pulls_move_pins(&collisions->detector.tangles.pulls, &collisions->kinematic, move, length);
    return contact_set_sweep(&collisions->set, &collisions->detector, move);
}

Status collisions_add_terms(Collisions *collisions, const Move *move, double length, bool brakes,
                            HostTerms *host)
{
    ContactSet *set = &collisions->set;
    double started = clock_seconds();
    const Squeezes *squeezes = &collisions->kinematic.squeezes;
    TRY(solver_linearise(&collisions->solver, &set->contacts, set->is_carried,
                         squeezes->any ? squeezes->nodes : (ByteArray){0}, move, host));
    set->is_lent = true;
    set->seconds += clock_seconds() - started;
    return pulls_add_terms(&collisions->detector.tangles.pulls, &collisions->solver, move, length,
                           brakes, host);
}

/* A multiplier that was found without room would hold the cloth by a friction that it does not
 * have. */
static void limit_squeezed(ContactSolver *solver, const Squeezes *squeezes)
{
    for (int index = 0; index < squeezes->contacts.count; index++) {
        solver_limit_push(solver, squeezes->contacts.items[index]);
    }
}

Status collisions_follow(Collisions *collisions, const Move *move, const Vec3 *direction,
                         double step_size, bool is_thorough)
{
    solver_follow(&collisions->solver, move, direction, step_size);
    if (collisions->kinematic.movers.count > 0) {
        TRY(kinematic_give_way(&collisions->kinematic, &collisions->set.contacts, move,
                               collisions->detector.tangles.pulls.count > 0));
        limit_squeezed(&collisions->solver, &collisions->kinematic.squeezes);
    }
    return (is_thorough ? contact_set_sweep : contact_set_glance)(&collisions->set,
                                                                  &collisions->detector, move);
}

typedef struct Impacts {
    const Collisions *collisions;
    const Move *move;
} Impacts;

/* A pair's unit force over its depth bounds what its barrier stores, for most of the travel. */
static void sum_impacts(void *context, int first, int end, void *energy)
{
    const Collisions *collisions = ((const Impacts *)context)->collisions;
    const Move *move = ((const Impacts *)context)->move;
    for (int index = first; index < end; index++) {
        const Contact *contact = &collisions->set.contacts.items[index];
        double hit_above = contact->distance + IMPACT_DEPTH * contact->gap;
        if (hit_above < contact->gap && hit_above < contact_separation(contact, move->from)) {
            *(double *)energy += solver_unit_force(&collisions->solver, move, contact) *
                                 (contact->gap - contact->distance);
        }
    }
}

double collisions_impact_error(const Collisions *collisions, const Move *move)
{
    Impacts impacts = {collisions, move};
    double energy = collisions->set.blocked > 0 ? INFINITY : 0;
    pool_sum(move->pool, collisions->set.contacts.count, CONTACTS_PER_CHUNK, sum_impacts, &impacts,
             &energy);
    return sqrt(2 * energy);
}

Status collisions_nudge(Collisions *collisions, const Move *move)
{
    return failsafe_nudge(&collisions->set, &collisions->detector, &collisions->kinematic, move);
}

Status collisions_release(Collisions *collisions, const Move *move, OverstretchTest overstretch,
                          bool is_stuck, bool *found, Vec3 *place)
{
    ReleaseJob job = {move, &collisions->set.contacts, &collisions->solver.constraints, overstretch,
                      is_stuck};
    return release_find(&collisions->detector, &collisions->kinematic, &job, found, place);
}

Status collisions_stop(Collisions *collisions, const Move *move)
{
    TRY(contact_set_sweep(&collisions->set, &collisions->detector, move));
    return failsafe_stop(&collisions->set, &collisions->detector, move);
}

Status collisions_arrive(Collisions *collisions, const Vec3 *points, CrossingArray *crossings)
{
    kinematic_arrive(&collisions->kinematic, collisions->solver.pool, points);
    collisions->set.is_current = true;
    collisions->set.is_lent = false;
    return detector_follow_crossings(&collisions->detector, points, crossings);
}
