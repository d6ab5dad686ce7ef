#include "solid/vibration.h"

/* Radians of the slowest vibration in a step. BDF2 then keeps 96% of it in each period. */
static const double PHASE = 0.3;
/* m/s: a gentler vibration is not worth shorter steps. It is that of a fall from 1 mm. */
static const double UNSEEN_SPEED = 0.14;
/* Past this share of critical damping, the material itself takes nearly all of an impact. */
static const double DEAD_DAMPING = 0.7;

/* One solid's nodes. */
typedef struct Shaking {
    double mass;
    double acceleration; /* the root mean square, from rest or from free fall, whichever is less */
} Shaking;

static Shaking shaking_of(const Model *model, const Packed *packed, const PackedObject *object,
                          const StepMotion *motion)
{
    double mass = 0;
    double from_rest = 0;
    double from_fall = 0;
    double interval = (motion->length + motion->last_length) / 2;
    for (int node = object->first_node; node < packed_node_end(object); node++) {
        Vec3 velocity = vec3_scale(vec3_sub(motion->ends[node], packed->positions.items[node]),
                                   1 / motion->length);
        Vec3 before =
            packed->velocities[motion->last_length > 0 ? VELOCITY_MEAN : VELOCITY_NOW].items[node];
        Vec3 acceleration = vec3_scale(vec3_sub(velocity, before), 1 / interval);
        double own = packed->masses.items[node];
        mass += own;
        from_rest += own * vec3_length_squared(acceleration);
        from_fall += own * vec3_length_squared(vec3_sub(acceleration, model->gravity));
    }
    return (Shaking){mass, sqrt(smaller(from_rest, from_fall) / mass)};
}

/* A bar that lands on its end stays down for as long as sound takes there and back. */
static double slowest_frequency(const SolidMaterial *material, double mass)
{
    return PI * sqrt(material->young / material->density) / (2 * cbrt(mass / material->density));
}

double solid_longest_step(const Model *model, const Packed *packed, const PackedObject *object,
                          const StepMotion *motion)
{
    const SolidMaterial *material = &model->solids.items[object->id.index].material;
    Shaking shaking = shaking_of(model, packed, object, motion);
    double frequency = slowest_frequency(material, shaking.mass);
    bool can_ring =
        material->damping * frequency / 2 < DEAD_DAMPING && frequency * motion->shortest < 1;
    bool rings =
        can_ring && shaking.acceleration * larger(1 / frequency, motion->length) > UNSEEN_SPEED;
    return rings ? clamped(PHASE / frequency, motion->shortest, motion->usual) : motion->usual;
}
