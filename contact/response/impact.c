#include "contact/response/impact.h"

enum {
    /* Pairs share nodes, so one pass undoes some of itself. */
    PASSES = 2,
    CONTACTS_AHEAD = 8, /* whose nodes are prefetched */
};

/* m/s: a pair that is braked by less than this in a step would not bounce by a hair. */
static const double GENTLE_BRAKING = 0.002;

typedef struct Impacts {
    ContactSolver *solver;
    const Move *move;
    const Vec3 *means;
    Vec3 *now;
    Vec3 *before;
} Impacts;

/* How much faster the pair parts in `velocities` than it did on average over the step. */
static inline double excess_parting(const Impacts *impacts, const Contact *contact,
                                    const Vec3 *velocities)
{
    Vec3 excess = {0};
    for (int corner = 0; corner < 4; corner++) {
        int point = contact->points[corner];
        if (point_is_free(impacts->move, point)) {
            excess = vec3_add_scaled(excess, vec3_sub(velocities[point], impacts->means[point]),
                                     contact->weights[corner]);
        }
    }
    return vec3_dot(contact->normal, excess);
}

static bool has_sheet(const Impacts *impacts, const Contact *contact)
{
    const Move *move = impacts->move;
    const ContactObject *objects = impacts->solver->surfaces->objects.items;
    int first = contact->points[0];
    int last = contact->points[3];
    return (first < move->node_count && objects[move->node_objects[first]].is_sheet) ||
           (last < move->node_count && objects[move->node_objects[last]].is_sheet);
}

static void find_bounces(void *context, int first, int end)
{
    const Impacts *impacts = context;
    const Constraints *constraints = &impacts->solver->constraints;
    const Vec3 *const velocities[] = {impacts->means, impacts->now, impacts->before};
    for (int index = first; index < end; index++) {
        const Contact *contact = &constraints->contacts[index];
        contact_prefetch(contact + int_min(CONTACTS_AHEAD, constraints->count - 1 - index),
                         impacts->move, velocities, ARRAY_LENGTH(velocities));
        impacts->solver->bouncing.items[index] =
            constraint_push(constraints, index) > 0 &&
            larger(excess_parting(impacts, contact, impacts->now),
                   -excess_parting(impacts, contact, impacts->before)) > GENTLE_BRAKING &&
            has_sheet(impacts, contact);
    }
}

/* Where `sign` times the excess is positive, an impulse takes it away. */
static void level(const Impacts *impacts, const Contact *contact, Vec3 *velocities, double sign)
{
    double excess = excess_parting(impacts, contact, velocities);
    if (sign * excess > GENTLE_BRAKING) {
        contact_separate(contact, impacts->move, -excess, velocities);
    }
}

Status impacts_absorb(ContactSolver *solver, const Move *move, Vec3Array velocities[VELOCITY_KINDS])
{
    Impacts impacts = {solver, move, velocities[VELOCITY_MEAN].items,
                       velocities[VELOCITY_NOW].items, velocities[VELOCITY_BEFORE].items};
    TRY(array_resize(&solver->bouncing, solver->constraints.count));
    bool any = true;
    for (int pass = 0; pass < PASSES && any; pass++) {
        solver_run(solver, find_bounces, &impacts);
        any = false;
        for (int index = 0; index < solver->constraints.count; index++) {
            if (solver->bouncing.items[index]) {
                level(&impacts, &solver->constraints.contacts[index], impacts.now, 1);
                level(&impacts, &solver->constraints.contacts[index], impacts.before, -1);
                any = true;
            }
        }
    }
    return STATUS_OK;
}
