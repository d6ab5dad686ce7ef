#include "simulation/step/pin_jumps.h"

/* A pin may outrun the fastest node by the speed of sound, in m/s, or by this many metres in a
 * frame, whichever is more. */
static const double FASTEST_PULL = 340;
static const double LONGEST_PULL = 10;

static double longest_travel(const Packed *packed, double seconds)
{
    const Vec3Array *velocities = &packed->velocities[VELOCITY_NOW];
    double fastest = 0;
    for (int node = 0; node < velocities->count; node++) {
        fastest = larger(fastest, vec3_length_squared(velocities->items[node]));
    }
    return sqrt(fastest) * seconds + larger(FASTEST_PULL * seconds, LONGEST_PULL);
}

static Vec3 pin_at(const PackedPin *pin, double time)
{
    Vec3 target = pin_target_at(&pin->target, time);
    if (pin->group->motion.keys.count == 0) {
        return target;
    }
    Pose pose = motion_pose(&pin->group->motion, time);
    return pose_apply(&pose, target);
}

/* The pin that goes farthest in a frame. */
typedef struct Jump {
    int node;
    double length; /* m */
} Jump;

static Jump longest_jump(const Packed *packed, double seconds)
{
    Jump longest = {0};
    for (int index = 0; index < packed->pins.count; index++) {
        const PackedPin *pin = &packed->pins.items[index];
        double end = smaller(packed->time + seconds, pin->group->until);
        Jump jump = {pin->node, vec3_distance(pin_at(pin, packed->time), pin_at(pin, end))};
        longest = jump.length > longest.length ? jump : longest;
    }
    for (int index = 0; index < packed->soft_pins.count; index++) {
        const SoftPin *pin = &packed->soft_pins.items[index];
        Jump jump = {pin->node, vec3_length(pin->target.velocity) * seconds};
        longest = jump.length > longest.length ? jump : longest;
    }
    return longest;
}

Status pins_refuse_jumps(const Model *model, const Packed *packed, int frame, Error *error)
{
    double seconds = 1 / model->fps;
    Jump jump = longest_jump(packed, seconds);
    if (jump.length <= LONGEST_PULL || jump.length <= longest_travel(packed, seconds)) {
        return STATUS_OK;
    }
    ObjectName name = model_object_name(model, packed->node_objects.items[jump.node]);
    return FAIL(error, STATUS_BAD_INPUT,
                "frame %d: a pin of %s moves %.3g m in this frame, faster than sound; check "
                "its animation and its units",
                frame, name.text, jump.length);
}
