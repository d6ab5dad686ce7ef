#include "cloth/calm.h"

/* s: until then, cloth that has been let go is slow but not calm. */
static const double EARLIEST = 0.33;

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

bool calm_is_possible(const Step *step, double time)
{
    const Packed *packed = &step->packed;
    for (int pin = 0; pin < packed->pins.count; pin++) {
        if (packed->pins.items[pin].group->until <= time) {
            return false;
        }
    }
    return model_age(step->model, time) > EARLIEST && step->model->solids.count == 0;
}

static double length_for_material(const Material *material, double length)
{
    double bend = larger(material->bend[0], material->bend[1]) * (1 + material->damping / length);
    return FOLD_PHASE * square(FOLD_SPAN) / (CANTILEVER_FREQUENCY * sqrt(bend / material->density));
}

/* For the nodes `first` to `end` - 1. Means are by mass, and of squares. */
static double length_for_motion(const Step *step, double length, int first, int end)
{
    const Packed *packed = &step->packed;
    double mass = 0;
    double speeds = 0;
    double changes = 0;
    double fastest = 0;
    for (int node = first; node < end; node++) {
        Vec3 shift = vec3_sub(step->ends.items[node], step->starts.items[node]);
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

/* Cloth that is driven buckles, and a long step would be late to follow. */
static bool is_driven(const Step *step)
{
    const IntArray *movers = &step->driven.movers;
    for (int index = 0; index < movers->count; index++) {
        int point = movers->items[index];
        if (vec3_distance(step->starts.items[point], step->ends.items[point]) > 0) {
            return true;
        }
    }
    return false;
}

double calm_step_length(const Step *step, double length)
{
    const int *cloths = step->packed.node_objects.items;
    int count = step->packed.first_solid_node;
    double allowed = is_driven(step) ? 0 : INFINITY;
    for (int first = 0, end = 0; first < count && allowed > 0; first = end) {
        while (end < count && cloths[end] == cloths[first]) {
            end++;
        }
        const Material *material = &step->model->cloths.items[cloths[first]].material;
        allowed = smaller(allowed, length_for_material(material, length));
        allowed = smaller(allowed, length_for_motion(step, length, first, end));
    }
    return allowed;
}
