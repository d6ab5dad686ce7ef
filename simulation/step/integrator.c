#include "simulation/step/integrator.h"

#include "simulation/step/drag.h"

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

/* Pins leave a soft body free to bend, so they do not decide how it turns. */
static bool turns_whole(const Packed *packed, const Body *body)
{
    return body->freedom == FREEDOM_ALL ||
           (packed->objects.items[body->object].is_rigid && body->freedom != FREEDOM_NONE);
}

static Sym3 inertia_about_pivot(const Body *body)
{
    return sym3_add(body->inertia,
                    inertia_of(sym3_outer(vec3_sub(body->centre, body->pivot), body->mass)));
}

static Vec3 spin_about_pivot(const Body *body, Vec3 angular_momentum)
{
    if (body->freedom == FREEDOM_ALL) {
        return body_spin_of(body, angular_momentum);
    }
    Sym3 inertia = inertia_about_pivot(body);
    if (body->freedom == FREEDOM_PIVOT) {
        return sym3_apply(sym3_inverse(inertia), angular_momentum);
    }
    return vec3_scale(body->axis,
                      vec3_dot(body->axis, angular_momentum) / sym3_quadratic(inertia, body->axis));
}

/* rad/s^2: how a spin changes with no torque, by Euler's equations. */
static Vec3 wobble_of(const Body *body, Vec3 spin)
{
    return spin_about_pivot(body, vec3_cross(sym3_apply(inertia_about_pivot(body), spin), spin));
}

typedef struct BodyPass {
    Scheme scheme;
    const Packed *packed;
    const Body *body;
    Vec3 *ends;
    Vec3 gained; /* m/s, by falling */
    Vec3 spin;
    Vec3 wobble;
} BodyPass;

typedef struct Impetus {
    Momenta momenta;
    Vec3 impulse; /* of the last step */
} Impetus;

static void sum_motion(void *context, const int *nodes, int count, void *sum)
{
    const BodyPass *pass = context;
    const Packed *packed = pass->packed;
    Impetus motion = {0};
    for (const int *node = nodes; node < nodes + count; node++) {
        double mass = packed->masses.items[*node];
        momenta_add(&motion.momenta, mass,
                    vec3_sub(packed->positions.items[*node], pass->body->centre),
                    packed->velocities[VELOCITY_NOW].items[*node]);
        motion.impulse = vec3_add_scaled(motion.impulse, last_velocity_change(packed, *node), mass);
    }
    *(Impetus *)sum = motion;
}

/* Velocities alone would take a body that spins along tangents, and stretch it. */
static void predict_nodes(void *context, const int *nodes, int count, void *unused)
{
    (void)unused;
    const BodyPass pass = *(const BodyPass *)context;
    const Scheme *scheme = &pass.scheme;
    const Packed *packed = pass.packed;
    double curving = (square(scheme->length) + scheme->carry * square(scheme->last_length)) / 2;
    for (const int *node = nodes; node < nodes + count; node++) {
        Vec3 position = packed->positions.items[*node];
        Vec3 velocity = vec3_add(packed->velocities[VELOCITY_NOW].items[*node], pass.gained);
        Vec3 arm = vec3_sub(position, pass.body->pivot);
        Vec3 swerve = vec3_add(vec3_cross(pass.spin, vec3_cross(pass.spin, arm)),
                               vec3_cross(pass.wobble, arm));
        Vec3 shift = vec3_add_scaled(carried_shift(scheme, packed, *node), velocity, scheme->lead);
        pass.ends[*node] = vec3_add_scaled(position, vec3_add_scaled(shift, swerve, curving),
                                           !packed->fixed.items[*node]);
    }
}

typedef struct Stepping {
    const Scheme *scheme;
    const Model *model; /* only to predict */
    const Packed *packed;
    const Bodies *bodies;
    Vec3 *ends;
} Stepping;

static void predict_body(void *context, Body *body)
{
    const Stepping own = *(const Stepping *)context;
    body_measure(own.bodies, body, own.packed, own.packed->positions.items);
    BodyPass pass = {.scheme = *own.scheme, .packed = own.packed, .body = body, .ends = own.ends};
    Impetus motion = {0};
    body_sum(own.bodies, body, sum_motion, &pass, &motion);
    pass.gained =
        vec3_scale(falling_of(own.scheme, own.model, body, motion.impulse), own.scheme->length);
    pass.spin = body_spin_of(body, motion.momenta.angular);
    pass.wobble = turns_whole(own.packed, body) ? wobble_of(body, pass.spin) : (Vec3){0};
    body_run(own.bodies, body, predict_nodes, &pass);
}

void integrator_predict(const Scheme *scheme, const Model *model, const Packed *packed,
                        Bodies *bodies, Vec3 *ends)
{
    bodies_run(bodies, predict_body, &(Stepping){scheme, model, packed, bodies, ends});
}

Status integrator_gather_areas(const Packed *packed, const Vec3 *ends, Vec3Array *areas)
{
    TRY(array_resize_zeroed(areas, packed->positions.count));
    for (int face = 0; face < packed->faces.count; face++) {
        const int *nodes = packed->faces.items[face].nodes;
        Vec3 share =
            vec3_scale(triangle_cross(ends[nodes[0]], ends[nodes[1]], ends[nodes[2]]), 1.0 / 6);
        for (int corner = 0; corner < 3; corner++) {
            areas->items[nodes[corner]] = vec3_add(areas->items[nodes[corner]], share);
        }
    }
    return STATUS_OK;
}

typedef struct Loading {
    const Scheme *scheme;
    double time;
    const Model *model;
    const Packed *packed;
    const Vec3 *ends;
    const Vec3 *areas;
    NodeLoad *loads;
} Loading;

/* `load` comes with the node's area along its normal. */
static void load_node(const Loading *loading, int node, NodeLoad *load)
{
    const Scheme *scheme = loading->scheme;
    const Model *model = loading->model;
    const Packed *packed = loading->packed;
    double mass = packed->masses.items[node];
    const PackedObject *object = packed_object_of(packed, node);
    Vec3 acceleration = vec3_add_scaled(model->gravity, load->normal, object->pressure / mass);
    Vec3 carried = carried_shift(scheme, packed, node);
    Vec3 velocity = vec3_add_scaled(packed->velocities[VELOCITY_NOW].items[node],
                                    last_velocity_change(packed, node), scheme->carry);
    double area = vec3_length(load->normal);
    Airflow air = {model->air_density, object->wind};
    if (model->fields.count > 0) {
        Vec3 place = loading->ends[node];
        acceleration = vec3_add(acceleration, force_fields_acceleration(&model->fields, place));
        if (air.density * area > 0) {
            air.velocity =
                air_velocity(&packed->air, packed->node_objects.items[node], place, loading->time);
        }
    }
    double skin = drag_skin_rate(air, area, mass, velocity);
    double braking = 1 + (object->drag + skin) * scheme->lead;
    acceleration = vec3_add_scaled(acceleration, air.velocity, skin);
    load->target = vec3_add_scaled(carried, vec3_add_scaled(velocity, acceleration, scheme->lead),
                                   scheme->lead / braking);
    load->inertia = braking * mass / square(scheme->lead);
    drag_load(air, carried, scheme->lead, load);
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

static void load_nodes(void *context, int first, int end)
{
    const Loading *loading = context;
    for (int node = first; node < end; node++) {
        NodeLoad load = {.normal = loading->areas[node]};
        if (!loading->packed->fixed.items[node]) {
            load_node(loading, node, &load);
        }
        loading->loads[node] = load;
    }
}

void integrator_load(const Scheme *scheme, double time, const Model *model, const Packed *packed,
                     const Vec3 *ends, const Vec3 *areas, NodeLoad *loads)
{
    pool_run(packed->pool, packed->positions.count, MEMBERS_PER_CHUNK, load_nodes,
             &(Loading){scheme, time, model, packed, ends, areas, loads});
    for (int index = 0; index < packed->soft_pins.count; index++) {
        const SoftPin *pin = &packed->soft_pins.items[index];
        if (!packed->fixed.items[pin->node]) {
            load_soft_pin(scheme, time, packed, pin, &loads[pin->node]);
        }
    }
}

/* Over the last two steps. */
typedef struct History {
    Vec3 shifts[2]; /* times the mass */
    Vec3 momenta[2];
    Vec3 moment;
} History;

static void sum_history(void *context, const int *nodes, int count, void *sum)
{
    const BodyPass *pass = context;
    const Packed *packed = pass->packed;
    History history = {0};
    double factors[2] = {-1 - pass->scheme.carry, pass->scheme.carry};
    for (const int *node = nodes; node < nodes + count; node++) {
        double mass = packed->masses.items[*node];
        Vec3 shift = vec3_sub(pass->ends[*node], packed->positions.items[*node]);
        Vec3 since[2] = {shift,
                         vec3_add_scaled(shift, packed->velocities[VELOCITY_MEAN].items[*node],
                                         pass->scheme.last_length)};
        Vec3 velocities[2] = {packed->velocities[VELOCITY_NOW].items[*node],
                              packed->velocities[VELOCITY_BEFORE].items[*node]};
#pragma GCC unroll 2
        for (int past = 0; past < 2; past++) {
            Vec3 momentum = vec3_scale(velocities[past], mass * factors[past]);
            history.moment = vec3_add(history.moment, vec3_cross(since[past], momentum));
            history.shifts[past] = vec3_add_scaled(history.shifts[past], since[past], mass);
            history.momenta[past] = vec3_add(history.momenta[past], momentum);
        }
    }
    *(History *)sum = history;
}

/* BDF2 extrapolates velocities, which keeps momentum but loses some angular momentum in each step.
 * This is the spin that puts it back, as if angular momentum had been extrapolated itself. */
static Vec3 lost_spin(const Bodies *bodies, BodyPass *pass)
{
    History history = {0};
    body_sum(bodies, pass->body, sum_history, pass, &history);
    Vec3 lost = history.moment;
    for (int past = 0; past < 2 && pass->body->freedom == FREEDOM_ALL; past++) {
        lost = vec3_add_scaled(lost, vec3_cross(history.shifts[past], history.momenta[past]),
                               -1 / pass->body->mass);
    }
    return spin_about_pivot(pass->body, lost);
}

static void finish_nodes(void *context, const int *nodes, int count, void *unused)
{
    (void)unused;
    const BodyPass pass = *(const BodyPass *)context;
    const Vec3Array *velocities = pass.packed->velocities;
    Vec3 *positions = pass.packed->positions.items;
    for (const int *node = nodes; node < nodes + count; node++) {
        Vec3 end = pass.ends[*node];
        Vec3 velocity = vec3_add(integrator_velocity(&pass.scheme, pass.packed, *node, end),
                                 vec3_cross(pass.spin, vec3_sub(end, pass.body->pivot)));
        velocities[VELOCITY_BEFORE].items[*node] = velocities[VELOCITY_NOW].items[*node];
        velocities[VELOCITY_NOW].items[*node] = velocity;
        velocities[VELOCITY_MEAN].items[*node] =
            vec3_scale(vec3_sub(end, positions[*node]), 1 / pass.scheme.length);
        positions[*node] = end;
    }
}

static void finish_body(void *context, Body *body)
{
    const Stepping own = *(const Stepping *)context;
    BodyPass pass = {.scheme = *own.scheme, .packed = own.packed, .body = body, .ends = own.ends};
    pass.spin = turns_whole(own.packed, body) ? lost_spin(own.bodies, &pass) : (Vec3){0};
    body_run(own.bodies, body, finish_nodes, &pass);
}

void integrator_finish(const Scheme *scheme, Packed *packed, Bodies *bodies, Vec3 *ends)
{
    bodies_run(bodies, finish_body, &(Stepping){scheme, NULL, packed, bodies, ends});
}
