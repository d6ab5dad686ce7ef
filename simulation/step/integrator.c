#include "simulation/step/integrator.h"

/* m/s. A plate that sways slowly has a far higher coefficient of drag than one in a stream
 * (Keulegan and Carpenter 1958), so below this speed the drag is linear. Else cloth would never
 * come to rest. */
static const double SLOW_AIR = 0.1;
/* m/s: the air's density times this is the skin friction of such a sway, once a second, on both
 * sides (Stokes 1851). Only that slows a rolled cloth's spin. It levels off past SLOW_AIR, since a
 * stream's is nothing beside the cloth's weight. */
static const double SKIN_FRICTION = 0.014;

Scheme scheme_for(double length, double last_length)
{
    if (last_length == 0) {
        return (Scheme){.length = length, .lead = length};
    }
    double ratio = length / last_length;
    return (Scheme){length, last_length, square(ratio) / (1 + 2 * ratio),
                    length * (1 + ratio) / (1 + 2 * ratio)};
}

static Vec3 last_velocity_change(const Packed *packed, int node)
{
    return vec3_sub(packed->velocities[VELOCITY_NOW].items[node],
                    packed->velocities[VELOCITY_BEFORE].items[node]);
}

/* The acceleration of the body, if it falls freely; else zero. */
static Vec3 falling_of(const Scheme *scheme, const Model *model, const Body *body, Vec3 impulse)
{
    if (body->freedom != FREEDOM_ALL) {
        return (Vec3){0};
    }
    if (scheme->last_length == 0) {
        return model->gravity;
    }
    Vec3 last = vec3_scale(impulse, 1 / (body->mass * scheme->last_length));
    return vec3_distance(last, model->gravity) < vec3_length(model->gravity) / 2 ? last : (Vec3){0};
}

/* Velocities alone would take a body that spins along tangents, and stretch it. */
static void predict_body(const Scheme *scheme, const Model *model, const Packed *packed,
                         const Bodies *bodies, const Body *body, Vec3 *ends)
{
    const Vec3 *positions = packed->positions.items;
    const Vec3 *velocities = packed->velocities[VELOCITY_NOW].items;
    Momenta momenta = {0};
    Vec3 impulse = {0};
    FOR_EACH_MEMBER (bodies, body, node) {
        double mass = packed->masses.items[node];
        momenta_add(&momenta, mass, vec3_sub(positions[node], body->centre), velocities[node]);
        impulse = vec3_add_scaled(impulse, last_velocity_change(packed, node), mass);
    }
    Vec3 gained = vec3_scale(falling_of(scheme, model, body, impulse), scheme->length);
    Vec3 spin = body_spin_of(body, momenta.angular);
    double curving = (square(scheme->length) + scheme->carry * square(scheme->last_length)) / 2;
    FOR_EACH_MEMBER (bodies, body, node) {
        Vec3 inward = vec3_cross(spin, vec3_cross(spin, vec3_sub(positions[node], body->pivot)));
        Vec3 shift = vec3_add_scaled(carried_shift(scheme, packed, node),
                                     vec3_add(velocities[node], gained), scheme->lead);
        ends[node] = vec3_add_scaled(positions[node], vec3_add_scaled(shift, inward, curving),
                                     !packed->fixed.items[node]);
    }
}

void integrator_predict(const Scheme *scheme, const Model *model, const Packed *packed,
                        Bodies *bodies, Vec3 *ends)
{
    FOR_EACH_BODY (bodies, body) {
        body_measure(bodies, body, packed, packed->positions.items);
        predict_body(scheme, model, packed, bodies, body, ends);
    }
}

/* Leaves a third of each face's area, along its normal, in its corners' `normal`. */
static void gather_areas(const Packed *packed, const Vec3 *ends, NodeLoad *loads)
{
    for (int face = 0; face < packed->faces.count; face++) {
        const int *nodes = packed->faces.items[face].nodes;
        Vec3 share =
            vec3_scale(triangle_cross(ends[nodes[0]], ends[nodes[1]], ends[nodes[2]]), 1.0 / 6);
        for (int corner = 0; corner < 3; corner++) {
            loads[nodes[corner]].normal = vec3_add(loads[nodes[corner]].normal, share);
        }
    }
}

/* `load` comes with the node's area along its normal. */
static void load_node(const Scheme *scheme, const Model *model, const Packed *packed, int node,
                      NodeLoad *load)
{
    double mass = packed->masses.items[node];
    const PackedObject *object = packed_object_of(packed, node);
    Vec3 acceleration = vec3_add_scaled(model->gravity, load->normal, object->pressure / mass);
    Vec3 carried = carried_shift(scheme, packed, node);
    Vec3 velocity = vec3_add_scaled(packed->velocities[VELOCITY_NOW].items[node],
                                    last_velocity_change(packed, node), scheme->carry);
    double area = vec3_length(load->normal);
    double skin =
        model->air_density * SKIN_FRICTION * area / mass /
        sqrt(1 + vec3_length_squared(vec3_sub(velocity, object->wind)) / square(SLOW_AIR));
    double braking = 1 + (object->drag + skin) * scheme->lead;
    acceleration = vec3_add_scaled(acceleration, object->wind, skin);
    load->target = vec3_add_scaled(carried, vec3_add_scaled(velocity, acceleration, scheme->lead),
                                   scheme->lead / braking);
    load->inertia = braking * mass / square(scheme->lead);
    load->drag = model->air_density / 2 * area / square(scheme->lead);
    load->slow = SLOW_AIR * scheme->lead;
    load->normal = vec3_unit(load->normal);
    load->air = vec3_dot(load->normal, vec3_add_scaled(carried, object->wind, scheme->lead));
}

/* Its spring and damper are quadratic in the node's displacement, as inertia is, so they join it.
 */
static void load_soft_pin(const Scheme *scheme, double time, const Packed *packed,
                          const SoftPin *pin, NodeLoad *load)
{
    PinSpring spring = pin_spring(pin->target.weight);
    double stiffness = packed->masses.items[pin->node] * spring.stiffness;
    double viscosity = packed->masses.items[pin->node] * spring.damping / scheme->lead;
    Vec3 arriving = vec3_sub(pin_target_at(&pin->target, time), packed->positions.items[pin->node]);
    Vec3 following = vec3_add_scaled(carried_shift(scheme, packed, pin->node), pin->target.velocity,
                                     scheme->lead);
    Vec3 pull = vec3_add_scaled(vec3_scale(load->target, load->inertia), arriving, stiffness);
    load->inertia += stiffness + viscosity;
    load->target = vec3_scale(vec3_add_scaled(pull, following, viscosity), 1 / load->inertia);
}

void integrator_load(const Scheme *scheme, double time, const Model *model, const Packed *packed,
                     const Vec3 *ends, NodeLoad *loads)
{
    for (int node = 0; node < packed->positions.count; node++) {
        loads[node] = (NodeLoad){0};
    }
    gather_areas(packed, ends, loads);
    for (int node = 0; node < packed->positions.count; node++) {
        if (!packed->fixed.items[node]) {
            load_node(scheme, model, packed, node, &loads[node]);
        }
    }
    for (int index = 0; index < packed->soft_pins.count; index++) {
        const SoftPin *pin = &packed->soft_pins.items[index];
        if (!packed->fixed.items[pin->node]) {
            load_soft_pin(scheme, time, packed, pin, &loads[pin->node]);
        }
    }
}

/* BDF2 extrapolates velocities, which keeps momentum but loses some angular momentum in each step.
 * This is the spin that puts it back, as if angular momentum had been extrapolated itself. */
static Vec3 lost_spin(const Scheme *scheme, const Packed *packed, const Bodies *bodies,
                      const Body *body, const Vec3 *ends)
{
    Vec3 shifts[2] = {0};
    Vec3 momenta[2] = {0};
    Vec3 lost = {0};
    double factors[2] = {-1 - scheme->carry, scheme->carry};
    FOR_EACH_MEMBER (bodies, body, node) {
        double mass = packed->masses.items[node];
        Vec3 shift = vec3_sub(ends[node], packed->positions.items[node]);
        Vec3 since[2] = {shift,
                         vec3_add_scaled(shift, packed->velocities[VELOCITY_MEAN].items[node],
                                         scheme->last_length)};
        Vec3 velocities[2] = {packed->velocities[VELOCITY_NOW].items[node],
                              packed->velocities[VELOCITY_BEFORE].items[node]};
        for (int past = 0; past < 2; past++) {
            Vec3 momentum = vec3_scale(velocities[past], mass * factors[past]);
            lost = vec3_add(lost, vec3_cross(since[past], momentum));
            shifts[past] = vec3_add_scaled(shifts[past], since[past], mass / body->mass);
            momenta[past] = vec3_add(momenta[past], momentum);
        }
    }
    for (int past = 0; past < 2; past++) {
        lost = vec3_sub(lost, vec3_cross(shifts[past], momenta[past]));
    }
    return body_spin_of(body, lost);
}

void integrator_finish(const Scheme *scheme, Packed *packed, const Bodies *bodies, const Vec3 *ends)
{
    Vec3Array *velocities = packed->velocities;
    FOR_EACH_BODY (bodies, body) {
        Vec3 spin = body->freedom == FREEDOM_ALL ? lost_spin(scheme, packed, bodies, body, ends)
                                                 : (Vec3){0};
        FOR_EACH_MEMBER (bodies, body, node) {
            Vec3 velocity = vec3_add(integrator_velocity(scheme, packed, node, ends[node]),
                                     vec3_cross(spin, vec3_sub(ends[node], body->centre)));
            velocities[VELOCITY_BEFORE].items[node] = velocities[VELOCITY_NOW].items[node];
            velocities[VELOCITY_NOW].items[node] = velocity;
            velocities[VELOCITY_MEAN].items[node] =
                vec3_scale(vec3_sub(ends[node], packed->positions.items[node]), 1 / scheme->length);
            packed->positions.items[node] = ends[node];
        }
    }
}
