#include "simulation/bodies/rigid_moves.h"

/* A pin's stiffness in the linear solve: so many times the body's inertia, and so many times the
 * terms on it, up to what floats can bear beside that inertia. It changes no answer. */
static const double HOLD_BY_INERTIA = 1e3;
static const double HOLD_BY_TERMS = 30;
static const double FIRMEST_HOLD = 1e6;

/* Of a free body's mobility: that of a push a quarter of its radius from a hinge. */
static const double LEAST_MOBILITY = 1.0 / 16;

Status rigid_moves_reset(RigidMoveArray *rigids, const Packed *packed)
{
    bool any = false;
    for (int object = 0; object < packed->objects.count; object++) {
        any |= packed->objects.items[object].is_rigid;
    }
    return array_resize_zeroed(rigids, any ? packed->objects.count : 0);
}

static RigidMove describe(const Body *body, const Packed *packed, const NodeLoad *loads)
{
    const PackedObject *object = &packed->objects.items[body->object];
    int end = packed_node_end(object);
    Cloud masses = {0};
    for (int node = end - MASS_NODES; node < end; node++) {
        cloud_add(&masses, loads[node].inertia,
                  vec3_sub(packed->positions.items[node], body->pivot));
    }
    RigidBlock inertia = {0};
    rigid_block_add_cloud(&inertia, &masses);
    RigidBlock inverse = body_inverse_within_freedom(body, &inertia);
    Vec3 x = inverse.columns[3].angular;
    Vec3 y = inverse.columns[4].angular;
    return (RigidMove){.first = object->first_node,
                       .end = end,
                       .freedom = body->freedom,
                       .pivot = body->pivot,
                       .axis = body->axis,
                       .sliding = inverse.columns[0].linear.x,
                       .turning = {x.x, y.y, inverse.columns[5].angular.z, x.y, x.z, y.z},
                       .least_mobility = LEAST_MOBILITY / masses.weight};
}

typedef struct Beginning {
    RigidMove *rigids;
    const Packed *packed;
    const NodeLoad *loads;
} Beginning;

static void begin_body(void *context, Body *body)
{
    const Beginning *beginning = context;
    const Packed *packed = beginning->packed;
    if (packed->objects.items[body->object].is_rigid) {
        beginning->rigids[body->object] = describe(body, packed, beginning->loads);
    }
}

void rigid_moves_begin(RigidMoveArray *rigids, Bodies *bodies, const Packed *packed,
                       const NodeLoad *loads)
{
    bodies_run(bodies, begin_body, &(Beginning){rigids->items, packed, loads});
}

/* N/m, by object. */
static Status sum_stiffnesses(const Move *move, int object_count, const HostTerms *host,
                              DoubleArray *sums)
{
    const int *row_nodes = system_row_nodes(host->system);
    TRY(array_resize_zeroed(sums, object_count));
    for (const Term *term = host->terms.items; term < host->terms.items + host->terms.count;
         term++) {
        for (int corner = 0; corner < 4 && term->rows[corner] >= 0; corner++) {
            sums->items[move->node_objects[row_nodes[term->rows[corner]]]] +=
                fabsf(term->weights[corner]) * sym3_trace(term_stiffness(term));
        }
    }
    return STATUS_OK;
}

/* Holds the points of the body that its pins do, as sums of its mass nodes: the pivot, two points
 * on the hinge, or those nodes themselves. */
static Status hold_body(const Move *move, const RigidMove *body, double terms, HostTerms *host)
{
    int first = body->end - MASS_NODES;
    const int nodes[MASS_NODES] = {first, first + 1, first + 2, first + 3};
    const Vec3 *masses = move->from + first;
    MassSpread spread = mass_spread(masses);
    double inertia = MASS_NODES * move->loads[first].inertia;
    double stiffness =
        smaller(HOLD_BY_INERTIA * inertia + HOLD_BY_TERMS * terms, FIRMEST_HOLD * inertia);
    Vec3 along = vec3_scale(body->axis, vec3_distance(masses[0], body->pivot));
    const int counts[] = {[FREEDOM_PIVOT] = 1, [FREEDOM_HINGE] = 2, [FREEDOM_NONE] = MASS_NODES};
    for (int index = 0; index < counts[body->freedom]; index++) {
        double side = body->freedom == FREEDOM_HINGE ? 2 * index - 1 : 0;
        Vec3 held = body->freedom == FREEDOM_NONE ? masses[index]
                                                  : vec3_add_scaled(body->pivot, along, side);
        Vec3 slope = sym3_apply(spread.inverse, vec3_sub(held, spread.centre));
        double weights[MASS_NODES];
        for (int node = 0; node < MASS_NODES; node++) {
            weights[node] =
                1.0 / MASS_NODES + vec3_dot(slope, vec3_sub(masses[node], spread.centre));
        }
        TRY(host_terms_add(host, nodes, weights, (Vec3){0}, sym3_isotropic(stiffness)));
    }
    return STATUS_OK;
}

Status rigid_moves_hold(const Move *move, int object_count, HostTerms *host)
{
    SCRATCH DoubleArray sums = {0};
    for (int object = 0; move->rigids && object < object_count; object++) {
        if (move->rigids[object].freedom != FREEDOM_ALL) {
            TRY(sums.count == 0 ? sum_stiffnesses(move, object_count, host, &sums) : STATUS_OK);
            TRY(hold_body(move, &move->rigids[object], sums.items[object], host));
        }
    }
    return STATUS_OK;
}
