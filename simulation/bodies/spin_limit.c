#include "simulation/bodies/spin_limit.h"

typedef struct Braking {
    const Bodies *bodies;
    Packed *packed;
    double fastest;
} Braking;

static Vec3 spin_in(const Braking *braking, const Body *body, int kind)
{
    Momenta momenta = body_momenta(braking->bodies, body, braking->packed, kind);
    return body_spin_of(body, momenta.angular);
}

/* The history is braked too, or the next step would carry the change on. */
static void limit_spin(void *context, Body *body)
{
    const Braking *braking = context;
    Packed *packed = braking->packed;
    if (!packed->objects.items[body->object].is_rigid) {
        return;
    }
    body_measure(braking->bodies, body, packed, packed->positions.items);
    if (body->freedom == FREEDOM_NONE) {
        return;
    }
    double lost = 1 - braking->fastest / vec3_length(spin_in(braking, body, VELOCITY_NOW));
    for (int kind = 0; lost > 0 && kind < VELOCITY_KINDS; kind++) {
        Vec3 spin = spin_in(braking, body, kind);
        FOR_EACH_MEMBER (braking->bodies, body, node) {
            Vec3 *velocity = &packed->velocities[kind].items[node];
            Vec3 arm = vec3_sub(packed->positions.items[node], body->pivot);
            *velocity = vec3_add_scaled(*velocity, vec3_cross(spin, arm), -lost);
        }
    }
}

void limit_spins(Bodies *bodies, Packed *packed, double fastest)
{
    bodies_run(bodies, limit_spin, &(Braking){bodies, packed, fastest});
}
