#include "solid/vibration.h"

/* Radians of the slowest vibration in a step. BDF2 then keeps 96% of it in each period. */
static const double PHASE = 0.3;
/* Past this share of critical damping, the material itself takes nearly all of an impact. */
static const double DEAD_DAMPING = 0.7;
/* Radians a second: the shortest step follows a slower vibration, which then makes its own bounce.
 */
static const double FASTEST_FOLLOWED = 1200;

/* Of a mass on a spring and a damper that cannot pull (Schwager and Poschel 2007). */
static double restitution_of(double damping_ratio)
{
    double root = sqrt(fabs(1 - square(damping_ratio)));
    double angle = damping_ratio < 1 ? acos(damping_ratio) : acosh(damping_ratio);
    return exp(-2 * damping_ratio * (root > 1e-6 ? angle / root : 1));
}

void solid_set_vibration(const SolidMaterial *material, double mass, PackedObject *object)
{
    object->wave_speed = sqrt(material->young / material->density);
    /* A bar that lands on its end stays down for as long as sound takes there and back. */
    double frequency = PI * object->wave_speed / (2 * cbrt(mass / material->density));
    double damping_ratio = material->damping * frequency / 2;
    bool rings = damping_ratio < DEAD_DAMPING;
    object->shortest_step = rings ? PHASE / frequency : INFINITY;
    object->longest_step = 0;
    object->restitution = rings && frequency < FASTEST_FOLLOWED ? 0 : restitution_of(damping_ratio);
}
