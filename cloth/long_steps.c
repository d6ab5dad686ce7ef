#include "cloth/long_steps.h"

/* m: how far a cloth may go in a step, on the mean, and how far any node may. */
static const double MEAN_SHIFT = 0.003;
static const double LONGEST_SHIFT = 0.02;
/* The share by which its velocities may change in a step. For a vibration that is the phase, and
 * BDF2 then keeps 93% of it in each period. */
static const double VELOCITY_CHANGE = 0.35;
/* m/s: a change that is allowed besides. It moves nothing by a cloth's thickness in a frame. */
static const double UNSEEN_SPEED = 0.005;

/* Bending's Hessian is a bound, so it adds false inertia to a step that is long for a fold's own
 * vibration. A flap of this span, in metres, may swing by this phase in a step. */
static const double FOLD_SPAN = 0.1;
static const double FOLD_PHASE = 0.12;
/* A cantilever's lowest frequency, over sqrt(bend / density) / span^2. */
static const double CANTILEVER_FREQUENCY = 3.516;

static double length_for_material(const Material *material, double length)
{
    double bend = larger(material->bend[0], material->bend[1]) * (1 + material->damping / length);
    return FOLD_PHASE * square(FOLD_SPAN) / (CANTILEVER_FREQUENCY * sqrt(bend / material->density));
}

/* Means are by mass, and of squares. */
static double length_for_motion(const Packed *packed, const PackedObject *object,
                                const StepMotion *motion)
{
    double length = motion->length;
    double mass = 0;
    double speeds = 0;
    double changes = 0;
    double fastest = 0;
    for (int node = object->first_node; node < packed_node_end(object); node++) {
        Vec3 shift = vec3_sub(motion->ends[node], packed->positions.items[node]);
        Vec3 velocity = vec3_scale(shift, 1 / length);
        Vec3 change = vec3_sub(velocity, packed->velocities[VELOCITY_MEAN].items[node]);
        double weight = packed->masses.items[node];
        mass += weight;
        speeds += weight * vec3_length_squared(velocity);
        changes += weight * vec3_length_squared(change);
        fastest = larger(fastest, vec3_length_squared(velocity));
    }
    if (mass == 0) {
        return INFINITY;
    }
    double speed = sqrt(speeds / mass);
    double smooth = length * (VELOCITY_CHANGE * speed + UNSEEN_SPEED) / sqrt(changes / mass);
    return smaller(smooth, smaller(MEAN_SHIFT / speed, LONGEST_SHIFT / sqrt(fastest)));
}

double cloth_longest_step(const Model *model, const Packed *packed, const PackedObject *object,
                          const StepMotion *motion)
{
    if (!motion->may_be_long) {
        return motion->usual;
    }
    const Material *material = &model->cloths.items[object->id.index].material;
    double longest = smaller(length_for_material(material, motion->length),
                             length_for_motion(packed, object, motion));
    return larger(longest, motion->usual);
}
