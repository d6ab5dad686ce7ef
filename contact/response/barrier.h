/* The force between two things that touch: a barrier along the normal, and Coulomb friction.
 *
 * Newton's iterates may pass through things, where a barrier has no value. So each pair keeps an
 * estimate of its force, and is linearised where the law gives that force, as in a primal-dual
 * interior-point method. Where the estimate and the separation agree, the law holds exactly. */
#pragma once

#include "base/math/mat3.h"

/* What a pair carries from one iteration to the next. */
typedef struct Multiplier {
    double push;   /* N, along the normal */
    Vec3 traction; /* the friction over its Coulomb limit, so at most 1 long */
} Multiplier;

typedef struct ContactLaw {
    double gap;        /* m: the separation at which it starts to push */
    double limit;      /* m: the separation at which its push is infinite */
    double unit_force; /* N: its push when half of its travel is used */
    double stiffest;   /* N/m: a cap that keeps the linear solve quick; it changes no answer */
    double friction;
    double give; /* m: how far it slips when stuck, before its traction is known */
} ContactLaw;

/* A pair's force near its present state. The force on its positive side, after that side moves by
 * m from the other, is (push - stiffness normal . m) normal - drag - drag_stiffness m. */
typedef struct ContactForce {
    double push;
    double stiffness;
    Vec3 drag;
    Sym3 drag_stiffness;
    double drag_limit; /* N */
    bool slides;
} ContactForce;

/* Sets the law's gap and limit for a step that the pair starts `distance` apart. */
void barrier_set_range(ContactLaw *law, double gap, double distance);

double barrier_push(const ContactLaw *law, double separation);

/* `slide` is the relative motion over the step. `multiplier->push` must be positive. */
ContactForce contact_force(const ContactLaw *law, const Multiplier *multiplier, Vec3 normal,
                           double separation, Vec3 slide);

/* Goes `step_size` of the way to the multiplier that `force` predicts after a relative move. */
Multiplier multiplier_after(const Multiplier *multiplier, const ContactForce *force, Vec3 normal,
                            Vec3 move, double step_size);
