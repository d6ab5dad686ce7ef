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

/* Shares of the gap. A pair that moves by less than the first in a step is only taking up its load.
 */
static const double SETTLING = 0.02;
static const double MOST_JOSTLE = 0.15;

/* A pair is never made stiffer than this many times its cloth's stretch, plus so many times its
 * inertia: enough to outweigh whatever holds it, so that its force converges in a few iterations.
 */
static const double STIFFEST_BY_STRETCH = 2;
static const double STIFFEST_BY_INERTIA = 100;

/* m/s: traction is found anew in each frame, and a stuck pair gives by this much meanwhile. */
static const double FASTEST_CREEP = 5e-5;

/* A pair whose push has grown more than this many times may have stuck, and is not sliding. */
static const double MOST_CORRECTION = 3;

/* Of the radii, and of the distance at which a pair starts, so that it can always stand still. */
static const double CORE_SHARE = 0.5;
static const double MOST_CORE = 0.75;

enum {
    CONSTRAINTS_PER_CHUNK = 8 * BIN_ROWS /* whole tiles */
};

typedef struct ConstraintPass {
    const ContactSolver *solver;
    const Move *move;
    const Vec3 *direction;
    double step_size;
    bool is_carried;
    ByteArray squeezed;
    HostTerms *host;
} ConstraintPass;

void solver_free(ContactSolver *solver)
{
    array_free(&solver->constraints.fields, &solver->old_multipliers, &solver->bouncing);
}

void solver_forget(ContactSolver *solver)
{
    solver->constraints.count = 0;
    solver->old_multipliers.count = 0;
    solver->pushing = 0;
}

/* What the objects on a pair's two sides set against its push. */
static SurfaceMaterial material_of(const ContactSolver *solver, const Move *move,
                                   const Contact *contact)
{
    SurfaceMaterial most = {0};
    SurfaceMaterial least = {INFINITY, INFINITY};
    bool has_volume = false;
    double hardness = INFINITY;
    int last = -1;
    for (int corner = 0; corner < 4; corner++) {
        int point = contact->points[corner];
        if (point_is_free(move, point) && move->node_objects[point] != last) {
            const ContactObject *object =
                &solver->surfaces->objects.items[move->node_objects[point]];
            bool varies = object->traits.count > 0;
            last = varies ? -1 : move->node_objects[point];
            SurfaceMaterial own = varies
                                      ? object->traits.items[point - object->first_point].material
                                      : object->material;
            most = (SurfaceMaterial){larger(most.density, own.density),
                                     larger(most.stretch, own.stretch)};
            least = (SurfaceMaterial){smaller(least.density, own.density),
                                      smaller(least.stretch, own.stretch)};
            has_volume |= !object->is_sheet;
            hardness = smaller(hardness, object->is_rigid ? object->hardness : 1);
        }
    }
    /* A solid may be a thousand times heavier than what it meets, and either may be on top. */
    return has_volume ? (SurfaceMaterial){hardness * sqrt(least.density * most.density),
                                          hardness * least.stretch}
                      : most;
}

static double unit_force_of(SurfaceMaterial material, const Contact *contact)
{
    double tension =
        smaller(material.stretch, material.density * square(FASTEST_SOUND)) * UNIT_STRAIN;
    tension *= 1 + contact->ghosts;
    return material.density * contact->area * UNIT_ACCELERATION + tension * contact->gap;
}

double solver_unit_force(const ContactSolver *solver, const Move *move, const Contact *contact)
{
    return contact_mobility(contact, move) > 0
               ? unit_force_of(material_of(solver, move, contact), contact)
               : 0;
}

static void put_vector(float *field, Vec3 value)
{
    field[0] = (float)value.x;
    field[BIN_ROWS] = (float)value.y;
    field[2 * BIN_ROWS] = (float)value.z;
}

static Vec3 vector_at(const float *field)
{
    return vec3(field[0], field[BIN_ROWS], field[2 * BIN_ROWS]);
}

static double radius_at(const ContactSolver *solver, const Move *move, int point)
{
    return point < move->node_count
               ? solver->surfaces->objects.items[move->node_objects[point]].radius
               : 0;
}

/* m: the part of a pair's gap that the barrier counts as inside its rods. Cloth may sink far into
 * its thickness unseen, but a rod's gap is its surface. */
static double core_of(const ContactSolver *solver, const Move *move, const Contact *contact,
                      double start)
{
    double radii =
        radius_at(solver, move, contact->points[0]) + radius_at(solver, move, contact->points[3]);
    return smaller(CORE_SHARE * smaller(radii, contact->gap), MOST_CORE * start);
}

/* `pair` is its first field. `old` is its multiplier of the last iteration or step. */
static void describe_pair(const ConstraintPass *pass, const Contact *contact, const float old[4],
                          float *pair)
{
    const Move *move = pass->move;
    double mobility = contact_mobility(contact, move);
    SurfaceMaterial material = material_of(pass->solver, move, contact);
    Vec3 start = contact_offset(contact, move->from);
    double core = core_of(pass->solver, move, contact, vec3_length(start));
    put_vector(pair + PAIR_NORMAL * BIN_ROWS, contact->normal);
    put_vector(pair + PAIR_SLIDE * BIN_ROWS, vec3_sub(contact_offset(contact, move->to), start));
    pair[PAIR_GAP * BIN_ROWS] = (float)(contact->gap - core);
    pair[PAIR_START * BIN_ROWS] = (float)(vec3_length(start) - core);
    pair[PAIR_DISTANCE * BIN_ROWS] = (float)(contact->distance - core);
    pair[PAIR_MOBILITY * BIN_ROWS] = (float)mobility;
    pair[PAIR_UNIT_FORCE * BIN_ROWS] = mobility > 0 ? (float)unit_force_of(material, contact) : 0;
    pair[PAIR_STIFFEST * BIN_ROWS] =
        (float)(STIFFEST_BY_STRETCH * material.stretch + STIFFEST_BY_INERTIA / mobility);
    pair[PAIR_FRICTION * BIN_ROWS] = (float)contact->friction;
#pragma GCC unroll 4
    for (int part = 0; part < 4; part++) {
        pair[(PAIR_MULTIPLIER + part) * BIN_ROWS] = old[part];
    }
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

typedef struct Tally {
    double pushing;
    double firmness;
    double jostling;
} Tally;

/* m: how far a pair of two rigid bodies that can move has closed or parted, up to a limit. */
static double jostle_of(const Contact *contact, const Move *move)
{
    const RigidMove *first = contact_rigid(contact, move, 0);
    const RigidMove *second = contact_rigid(contact, move, 1);
    if (!first || !second || first->freedom == FREEDOM_NONE || second->freedom == FREEDOM_NONE) {
        return 0;
    }
    double moved = fabs(contact_separation(contact, move->from) - contact->distance);
    return clamped(moved - SETTLING * contact->gap, 0, MOST_JOSTLE * contact->gap);
}

/* Rigid pairs are so stiff that an error in their gaps would hide a body's whole motion. One that
 * is squeezed has its push limited, though, and so is never exact. */
static bool may_be_off(const ConstraintPass *pass, const Contact *contact)
{
    bool may = !contact_is_rigid(contact, pass->move);
    for (int corner = 0; corner < 4 && !may; corner++) {
        int point = contact->points[corner];
        may = point < pass->squeezed.count && pass->squeezed.items[point];
    }
    return may;
}

static void set_term(const ConstraintPass *pass, int index, Tally *tally)
{
    const Constraints *constraints = &pass->solver->constraints;
    const float *own = constraint_field(constraints, index, 0);
    int term = pass->solver->first_term + index;
    double stiffness = own[CONSTRAINT_STIFFNESS * BIN_ROWS];
    if (!(stiffness > 0)) {
        host_terms_leave_out(pass->host, term);
        return;
    }
    /* A pair that is being crushed counts as no stiffer than one that is squeezed. */
    const double squeezes_per_gap = 2.7;
    const Contact *contact = &constraints->contacts[index];
    tally->pushing++;
    if (may_be_off(pass, contact)) {
        tally->firmness +=
            contact->gap * smaller(stiffness * contact->gap,
                                   squeezes_per_gap * constraint_most_squeeze(constraints, index));
    }
    tally->jostling += pass->move->rigids ? stiffness * square(jostle_of(contact, pass->move)) : 0;
    Vec3 diagonal = vector_at(own + CONSTRAINT_DRAG_STIFFNESS * BIN_ROWS);
    Vec3 others = vector_at(own + (CONSTRAINT_DRAG_STIFFNESS + 3) * BIN_ROWS);
    Sym3 drag_stiffness = {diagonal.x, diagonal.y, diagonal.z, others.x, others.y, others.z};
    host_terms_set(pass->host, term, contact->points, contact->weights,
                   vec3_sub(vec3_scale(contact->normal, own[CONSTRAINT_PUSH * BIN_ROWS]),
                            vector_at(own + CONSTRAINT_DRAG * BIN_ROWS)),
                   sym3_add(sym3_outer(contact->normal, stiffness), drag_stiffness));
}

/* Contacts and old multipliers are both sorted by key, so `next` only goes on. */
static const float *old_multiplier(const KeyedMultiplierArray *old, uint64_t key, int *next)
{
    static const float NONE[4] = {-1};
    while (*next < old->count && old->items[*next].key < key) {
        ++*next;
    }
    return *next < old->count && old->items[*next].key == key ? old->items[*next].multiplier : NONE;
}

static void set_constraints(void *context, int first, int end, void *tally)
{
    const ConstraintPass *pass = context;
    const ContactSolver *solver = pass->solver;
    const Contact *contacts = solver->constraints.contacts;
    int next = first_multiplier_from(&solver->old_multipliers, contacts[first].key);
    float pairs[PAIR_FIELDS * BIN_ROWS] = {0};
    for (int tile = first; tile < end; tile += BIN_ROWS) {
        int tile_end = int_min(tile + BIN_ROWS, end);
        for (int index = tile; index < tile_end; index++) {
            contact_prefetch(&contacts[int_min(index + BIN_ROWS, solver->constraints.count - 1)],
                             pass->move, (const Vec3 *[]){pass->move->to}, 1);
            describe_pair(pass, &contacts[index],
                          old_multiplier(&solver->old_multipliers, contacts[index].key, &next),
                          pairs + (index - tile));
        }
        solver->kernels->set_constraints(pairs, pass->is_carried,
                                         (float)(FASTEST_CREEP / solver->frame_rate),
                                         constraint_field(&solver->constraints, tile, 0));
        for (int index = tile; index < tile_end; index++) {
            set_term(pass, index, tally);
        }
    }
}

void solver_run(const ContactSolver *solver, PoolTask *task, void *context)
{
    pool_run(solver->pool, solver->constraints.count, CONSTRAINTS_PER_CHUNK, task, context);
}

Status solver_linearise(ContactSolver *solver, const ContactArray *contacts, bool is_carried,
                        ByteArray squeezed, const Move *move, HostTerms *host)
{
    solver->first_term = host->terms.count;
    TRY(host_terms_extend(host, contacts->count));
    TRY(array_resize(&solver->constraints.fields,
                     (int64_t)padded_count(contacts->count) * CONSTRAINT_FIELDS));
    TRY(array_reserve(&solver->old_multipliers, contacts->count)); /* for solver_follow */
    solver->constraints.count = contacts->count;
    solver->constraints.contacts = contacts->items;
    ConstraintPass pass = {.solver = solver,
                           .move = move,
                           .is_carried = is_carried,
                           .squeezed = squeezed,
                           .host = host};
    Tally tally = {0};
    pool_sum(solver->pool, contacts->count, CONSTRAINTS_PER_CHUNK, set_constraints, &pass, &tally);
    solver->pushing = (int)tally.pushing;
    solver->firmness = tally.firmness;
    solver->jostling = tally.jostling;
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
    const Constraints *constraints = &pass->solver->constraints;
    for (int index = first; index < end; index++) {
        const float *own = constraint_field(constraints, index, 0);
        if (own[CONSTRAINT_SLIDES * BIN_ROWS] > 0) {
            const Contact *contact = &constraints->contacts[index];
            Vec3 moved = relative_move(contact, pass->move, pass->direction);
            double push = own[CONSTRAINT_PUSH * BIN_ROWS] - own[CONSTRAINT_STIFFNESS * BIN_ROWS] *
                                                                pass->step_size *
                                                                vec3_dot(contact->normal, moved);
            double share = clamped(push / constraint_push(constraints, index), 0, MOST_CORRECTION);
            Vec3 *sum = &pass->host->forces.items[pass->solver->first_term + index];
            *sum = vec3_add_scaled(*sum, vector_at(own + CONSTRAINT_DRAG * BIN_ROWS), 1 - share);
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
    const Constraints *constraints = &pass->solver->constraints;
    float moves[3 * BIN_ROWS] = {0};
    for (int tile = first; tile < end; tile += BIN_ROWS) {
        int count = int_min(BIN_ROWS, end - tile);
        const Contact *contacts = constraints->contacts + tile;
        for (int lane = 0; lane < count; lane++) {
            put_vector(moves + lane, relative_move(&contacts[lane], pass->move, pass->direction));
        }
        pass->solver->kernels->update_multipliers(moves, (float)pass->step_size,
                                                  constraint_field(constraints, tile, 0));
        for (int lane = 0; lane < count; lane++) {
            const float *own = constraint_field(constraints, tile + lane, CONSTRAINT_MULTIPLIER);
            pass->solver->old_multipliers.items[tile + lane] = (KeyedMultiplier){
                contacts[lane].key, {own[0], own[BIN_ROWS], own[2 * BIN_ROWS], own[3 * BIN_ROWS]}};
        }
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
    float *push = constraint_field(&solver->constraints, constraint, CONSTRAINT_MULTIPLIER);
    *push = fminf(*push, constraint_most_squeeze(&solver->constraints, constraint));
    solver->old_multipliers.items[constraint].multiplier[0] = *push;
}
