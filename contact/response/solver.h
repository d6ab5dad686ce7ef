/* Turns contacts into forces and stiffness for a Newton iteration. */
#pragma once

#include "contact/geometry/surfaces.h"
#include "contact/move.h"
#include "contact/response/constraints.h"
#include "contact/response/multiplier.h"
#include "contact/vector/kernels.h"
#include "gpu/tables/host_terms.h"

/* Zero it, then set the first four. */
typedef struct ContactSolver {
    const Surfaces *surfaces;
    const PairKernels *kernels;
    Pool *pool;
    double frame_rate; /* 1/s: how often the multipliers are forgotten, at the least */

    Constraints constraints;
    int first_term;  /* of the host's, which has one for each of them */
    double firmness; /* J: their stiffnesses times their gaps squared, of those that may be off */
    double jostling; /* J: likewise with how far they have closed or parted, between rigid bodies */
    int pushing;     /* how many of those push */
    KeyedMultiplierArray old_multipliers; /* as solver_follow last left them */
    ByteArray bouncing;                   /* scratch, by constraint */
} ContactSolver;

void solver_free(ContactSolver *solver);

/* Drops the multipliers, as a new mesh or a failed step requires. */
void solver_forget(ContactSolver *solver);

/* Sets the constraints, and adds their terms. `is_carried` is as a ContactSet has it.
 * `squeezed` flags nodes, or is empty. The contacts must last until the next call. */
Status solver_linearise(ContactSolver *solver, const ContactArray *contacts, bool is_carried,
                        ByteArray squeezed, const Move *move, HostTerms *host);

/* After solver_follow: lowers a multiplier's push to constraint_most_squeeze. */
void solver_limit_push(ContactSolver *solver, int constraint);

/* N: the scale of a contact's forces, at which half of the barrier's travel is used; 0 if nothing
 * in it is free. */
double solver_unit_force(const ContactSolver *solver, const Move *move, const Contact *contact);

/* Shares a loop over the constraints among the threads. */
void solver_run(const ContactSolver *solver, PoolTask *task, void *context);

/* Friction is linearised with the push that its pair had before. After the nodes have moved by
 * `step_size` times the direction, this adds what sliding pairs lack for the push that they have
 * now.
 */
void solver_correct_friction(const ContactSolver *solver, const Move *move, const Vec3 *direction,
                             double step_size, HostTerms *host);

/* Updates the multipliers, after the nodes moved by `step_size` times the direction. */
void solver_follow(ContactSolver *solver, const Move *move, const Vec3 *direction,
                   double step_size);
