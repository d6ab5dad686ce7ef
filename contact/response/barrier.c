#include "contact/response/barrier.h"

/* The share of the gap at which the push is infinite. It keeps pairs well clear of the floor at
 * which the continuous test stops them. */
static const double LIMIT = 0.3;

/* A pair that starts nearer has its limit at this share of its distance. So standing still is
 * always possible at a finite force, however cloth is wedged. */
static const double FASTEST_CLOSING = 0.75;

/* The share of the gap by which the barrier may part a pair in one step. Without this, cloth that
 * starts too close, or is let go after a squeeze, would be thrown off. */
static const double FASTEST_PARTING = 0.25;

void barrier_set_range(ContactLaw *law, double gap, double distance)
{
    law->gap = smaller(gap, distance + FASTEST_PARTING * gap);
    law->limit = smaller(LIMIT * gap, distance * FASTEST_CLOSING);
}

double barrier_push(const ContactLaw *law, double separation)
{
    double used = (law->gap - separation) / (law->gap - law->limit);
    if (used <= 0) {
        return 0;
    }
    return used < 1 ? law->unit_force * square(used / (1 - used)) : INFINITY;
}

/* (a b^T + b a^T) / 2 */
static Sym3 symmetric_outer(Vec3 a, Vec3 b)
{
    return sym3_add(sym3_outer(vec3_add(a, b), 0.25), sym3_outer(vec3_sub(a, b), -0.25));
}

/* An augmented Lagrangian (Alart and Curnier 1991). A sliding pair's stiffness uses the old
 * traction as Chan, Golub and Mulet 1999 do: it is Newton's when the slide goes on as before, and
 * resists a slide that has turned or is new, so that friction never overshoots twice. */
static void add_friction(const ContactLaw *law, const Multiplier *multiplier, Vec3 normal,
                         Vec3 slide, ContactForce *force)
{
    force->drag_limit = law->friction * multiplier->push;
    double give = larger(law->give, force->drag_limit / law->stiffest);
    Vec3 traction = vec3_across(multiplier->traction, normal);
    Vec3 trial = vec3_add_scaled(traction, vec3_across(slide, normal), 1 / give);
    double excess = larger(vec3_length(trial), 1);
    trial = vec3_scale(trial, 1 / excess);
    Sym3 shape = sym3_add(sym3_isotropic(1), sym3_outer(normal, -1));
    force->slides = excess > 1;
    if (force->slides) {
        shape = sym3_add(shape, symmetric_outer(vec3_scale(traction, -1), trial));
    }
    force->drag = vec3_scale(trial, force->drag_limit);
    force->drag_stiffness = sym3_scale(shape, force->drag_limit / (give * excess));
}

ContactForce contact_force(const ContactLaw *law, const Multiplier *multiplier, Vec3 normal,
                           double separation, Vec3 slide)
{
    double travel = law->gap - law->limit;
    double push = smaller(multiplier->push, barrier_push(law, separation));
    double root = sqrt(push / law->unit_force);
    double balance = law->gap - travel * root / (1 + root);
    double secant = law->unit_force * root * (1 + root) / travel;
    /* Below twice the secant, it could push the pair out of touch, which would forget its force. */
    ContactForce force = {.stiffness =
                              larger(smaller(2 * secant * (1 + root), law->stiffest), 2 * secant)};
    force.push = push + force.stiffness * (balance - separation);
    add_friction(law, multiplier, normal, slide, &force);
    return force;
}

Multiplier multiplier_after(const Multiplier *multiplier, const ContactForce *force, Vec3 normal,
                            Vec3 move, double step_size)
{
    double push = force->push - force->stiffness * vec3_dot(normal, move);
    Multiplier after = {.push =
                            larger(multiplier->push + step_size * (push - multiplier->push), 0)};
    if (force->drag_limit > 0) {
        Vec3 drag = vec3_add(force->drag, sym3_apply(force->drag_stiffness, move));
        Vec3 traction =
            vec3_lerp(multiplier->traction, vec3_scale(drag, 1 / force->drag_limit), step_size);
        after.traction = vec3_scale(traction, 1 / larger(vec3_length(traction), 1));
    }
    return after;
}
