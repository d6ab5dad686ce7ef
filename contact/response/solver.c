#include "contact/response/solver.h"

/* m/s^2: cloth pressed on by its own mass at this acceleration has used half of the barrier's
 * travel. Under gravity alone it sinks by a twentieth of the gap, so resting pairs stay in touch.
 */
static const double UNIT_ACCELERATION = 1000;

/* Added to that, however small its area: the force that strains a strip as wide as the gap by this.
 */
static const double UNIT_STRAIN = 0.003;
/* m/s: a material with faster sound counts as no stiffer. It would else rest on the barrier's very
 * edge, where a micrometre makes many times its weight. */
static const double FASTEST_SOUND = 100;

/* A pair is never made stiffer than this many times its cloth's stretch, plus so many times its
 * inertia: enough to outweigh whatever holds it, so that its force converges in a few iterations.
 */
static const double STIFFEST_BY_STRETCH = 2;
static const double STIFFEST_BY_INERTIA = 100;

/* Times that stiffness times the gap: more than cloth can bear. Only a pair that is being crushed
 * reaches it, and its estimate would otherwise grow without end. */
static const double HARDEST_PUSH = 20;

/* Of the unit force: twice the cloth's weight. Up to this, a new pair's separation gives its force.
 */
static const double LIGHT_LOAD = 0.02;

/* Of the unit force: what the barrier gives where a collider presses hardest. */
static const double MOST_SQUEEZE = 12;

/* m/s: traction is found anew in each frame, and a stuck pair gives by this much meanwhile. */
static const double FASTEST_CREEP = 5e-5;

/* A pair whose push has grown more than this many times may have stuck, and is not sliding. */
static const double MOST_CORRECTION = 3;

/* About how many pairs act on a node that lies against a mesh. */
static const double PAIRS_PER_NODE = 4;

enum {
    CONSTRAINTS_PER_CHUNK = 128
};

typedef struct ConstraintPass {
    const ContactSolver *solver;
    const Move *move;
    const Vec3 *direction;
    double step_size;
    const Contact *contacts;
    bool is_carried;
    HostTerms *host;
} ConstraintPass;

void solver_free(ContactSolver *solver)
{
    array_free(&solver->constraints, &solver->old_multipliers, &solver->bouncing);
}

void solver_forget(ContactSolver *solver)
{
    solver->constraints.count = 0;
    solver->old_multipliers.count = 0;
    solver->pushing = 0;
}

static ContactLaw law_of(const ContactSolver *solver, const Move *move, const Contact *contact,
                         double mobility)
{
    SurfaceMaterial most = {0};
    SurfaceMaterial least = {INFINITY, INFINITY};
    bool has_volume = false;
    for (int corner = 0; corner < 4; corner++) {
        if (point_is_free(move, contact->points[corner])) {
            int object = move->node_objects[contact->points[corner]];
            const SurfaceMaterial *own = &solver->surfaces->objects.items[object].material;
            most = (SurfaceMaterial){larger(most.density, own->density),
                                     larger(most.stretch, own->stretch)};
            least = (SurfaceMaterial){smaller(least.density, own->density),
                                      smaller(least.stretch, own->stretch)};
            has_volume |= !solver->surfaces->objects.items[object].is_sheet;
        }
    }
    /* A solid may be a thousand times heavier than what it meets, and either may be on top. */
    double density = has_volume ? sqrt(least.density * most.density) : most.density;
    double stretch = has_volume ? least.stretch : most.stretch;
    double tension = smaller(stretch, density * square(FASTEST_SOUND)) * UNIT_STRAIN;
    return (ContactLaw){
        .unit_force = density * contact->area * UNIT_ACCELERATION + tension * contact->gap,
        .stiffest = STIFFEST_BY_STRETCH * stretch + STIFFEST_BY_INERTIA / mobility,
        .friction = contact->friction,
        .give = FASTEST_CREEP / solver->frame_rate,
    };
}

double solver_unit_force(const ContactSolver *solver, const Move *move, const Contact *contact)
{
    double mobility = contact_mobility(contact, move);
    return mobility > 0 ? law_of(solver, move, contact, mobility).unit_force : 0;
}

/* A pair with no history bears what it did at the start. One that has just met bears what would
 * stop it, and is taken to be sliding if its friction is too weak to stop that within the step. */
static Multiplier first_multiplier(const ContactLaw *law, const Contact *contact, double mobility,
                                   Vec3 start, Vec3 slide)
{
    double resting = barrier_push(law, larger(vec3_length(start), (3 * law->limit + law->gap) / 4));
    double stopping =
        larger((law->gap - contact->distance) / mobility, LIGHT_LOAD * law->unit_force);
    Multiplier multiplier = {
        .push = larger(resting, smaller(stopping, barrier_push(law, contact->distance)))};
    Vec3 along = vec3_across(slide, contact->normal);
    if (vec3_length(along) > PAIRS_PER_NODE * law->friction * multiplier.push * mobility) {
        multiplier.traction = vec3_unit(along);
    }
    return multiplier;
}

/* `old` is the pair's multiplier of the last iteration or step, if it had one. */
static void set_constraint(const ConstraintPass *pass, const Contact *contact,
                           const Multiplier *old, Constraint *constraint)
{
    const Move *move = pass->move;
    constraint->contact = *contact;
    constraint->multiplier = (Multiplier){0};
    constraint->force = (ContactForce){0};
    constraint->most_squeeze = 0;
    double mobility = contact_mobility(contact, move);
    if (mobility == 0) {
        return;
    }
    ContactLaw law = law_of(pass->solver, move, contact, mobility);
    constraint->most_squeeze = MOST_SQUEEZE * law.unit_force;
    Vec3 start = contact_offset(contact, move->from);
    barrier_set_range(&law, contact->gap, vec3_length(start));
    /* A carried pair holds on if its load alone would close what the guess has opened. */
    double opening = 0;
    if (pass->is_carried) {
        double separation = vec3_length(start);
        double load = old ? old->push : barrier_push(&law, separation);
        opening = larger(contact->distance - separation, 0);
        opening = load * mobility > opening ? opening : 0;
        constraint->contact.distance -= opening;
        contact = &constraint->contact;
    }
    if (contact->distance >= law.gap) {
        return;
    }
    Vec3 slide = vec3_sub(contact_offset(contact, move->to), start);
    Multiplier multiplier =
        old && old->push > 0 ? *old : first_multiplier(&law, contact, mobility, start, slide);
    multiplier.push = smaller(multiplier.push, HARDEST_PUSH * law.stiffest * contact->gap);
    constraint->multiplier = multiplier;
    constraint->force = contact_force(&law, &multiplier, contact->normal, contact->distance, slide);
    constraint->force.push -= constraint->force.stiffness * opening;
}

static int first_multiplier_from(const KeyedMultiplierArray *multipliers, uint64_t key)
{
    int low = 0;
    int high = multipliers->count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (multipliers->items[middle].key < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* A pair that is being crushed counts as no stiffer than one that is squeezed. */
static double firmness_of(const Constraint *constraint)
{
    const double squeezes_per_gap = 2.7;
    double gap = constraint->contact.gap;
    return gap *
           smaller(constraint->force.stiffness * gap, squeezes_per_gap * constraint->most_squeeze);
}

typedef struct Tally {
    double pushing;
    double firmness;
} Tally;

static void set_term(const Constraint *constraint, HostTerms *host, int term, Tally *tally)
{
    if (!constraint_pushes(constraint)) {
        host_terms_leave_out(host, term);
        return;
    }
    const Contact *contact = &constraint->contact;
    const ContactForce *force = &constraint->force;
    tally->pushing++;
    tally->firmness += firmness_of(constraint);
    host_terms_set(host, term, contact->points, contact->weights,
                   vec3_sub(vec3_scale(contact->normal, force->push), force->drag),
                   sym3_add(sym3_outer(contact->normal, force->stiffness), force->drag_stiffness));
}

/* Contacts and old multipliers are both sorted by key. */
static void set_constraints(void *context, int first, int end, void *tally)
{
    const ConstraintPass *pass = context;
    const ContactSolver *solver = pass->solver;
    const KeyedMultiplierArray *old = &solver->old_multipliers;
    int next = first_multiplier_from(old, pass->contacts[first].key);
    for (int index = first; index < end; index++) {
        const Contact *contact = &pass->contacts[index];
        while (next < old->count && old->items[next].key < contact->key) {
            next++;
        }
        bool known = next < old->count && old->items[next].key == contact->key;
        set_constraint(pass, contact, known ? &old->items[next].multiplier : NULL,
                       &solver->constraints.items[index]);
        set_term(&solver->constraints.items[index], pass->host, solver->first_term + index, tally);
    }
}

void solver_run(const ContactSolver *solver, PoolTask *task, void *context)
{
    pool_run(solver->pool, solver->constraints.count, CONSTRAINTS_PER_CHUNK, task, context);
}

Status solver_linearise(ContactSolver *solver, const ContactArray *contacts, bool is_carried,
                        const Move *move, HostTerms *host)
{
    solver->first_term = host->terms.count;
    TRY(host_terms_extend(host, contacts->count));
    TRY(array_resize(&solver->constraints, contacts->count));
    TRY(array_reserve(&solver->old_multipliers, contacts->count)); /* for solver_follow */
    ConstraintPass pass = {.solver = solver,
                           .move = move,
                           .contacts = contacts->items,
                           .is_carried = is_carried,
                           .host = host};
    Tally tally = {0};
    pool_sum(solver->pool, contacts->count, CONSTRAINTS_PER_CHUNK, set_constraints, &pass, &tally);
    solver->pushing = (int)tally.pushing;
    solver->firmness = tally.firmness;
    return STATUS_OK;
}

static Vec3 relative_move(const Contact *contact, const Move *move, const Vec3 *direction)
{
    Vec3 sum = {0};
    for (int corner = 0; corner < 4; corner++) {
        int point = contact->points[corner];
        if (point >= 0 && point < move->node_count) {
            sum = vec3_add_scaled(sum, direction[point], contact->weights[corner]);
        }
    }
    return sum;
}

static void correct_frictions(void *context, int first, int end)
{
    const ConstraintPass *pass = context;
    for (int index = first; index < end; index++) {
        const Constraint *constraint = &pass->solver->constraints.items[index];
        const ContactForce *force = &constraint->force;
        if (force->slides) {
            Vec3 moved = relative_move(&constraint->contact, pass->move, pass->direction);
            double push = force->push - force->stiffness * pass->step_size *
                                            vec3_dot(constraint->contact.normal, moved);
            double share = clamped(push / constraint->multiplier.push, 0, MOST_CORRECTION);
            Vec3 *sum = &pass->host->forces.items[pass->solver->first_term + index];
            *sum = vec3_add_scaled(*sum, force->drag, 1 - share);
        }
    }
}

void solver_correct_friction(const ContactSolver *solver, const Move *move, const Vec3 *direction,
                             double step_size, HostTerms *host)
{
    solver_run(solver, correct_frictions,
               &(ConstraintPass){.solver = solver,
                                 .move = move,
                                 .direction = direction,
                                 .step_size = step_size,
                                 .host = host});
}

static void follow_constraints(void *context, int first, int end)
{
    const ConstraintPass *pass = context;
    for (int index = first; index < end; index++) {
        Constraint *constraint = &pass->solver->constraints.items[index];
        constraint->multiplier = multiplier_after(
            &constraint->multiplier, &constraint->force, constraint->contact.normal,
            relative_move(&constraint->contact, pass->move, pass->direction), pass->step_size);
        pass->solver->old_multipliers.items[index] =
            (KeyedMultiplier){constraint->contact.key, constraint->multiplier};
    }
}

void solver_follow(ContactSolver *solver, const Move *move, const Vec3 *direction, double step_size)
{
    solver->old_multipliers.count = solver->constraints.count;
    solver_run(solver, follow_constraints,
               &(ConstraintPass){
                   .solver = solver, .move = move, .direction = direction, .step_size = step_size});
}

void solver_limit_push(ContactSolver *solver, int constraint)
{
    Constraint *own = &solver->constraints.items[constraint];
    own->multiplier.push = smaller(own->multiplier.push, own->most_squeeze);
    solver->old_multipliers.items[constraint].multiplier = own->multiplier;
}
