#include "cloth/contact/start.h"

#include "cloth/contact/geometry/advance.h"
#include "cloth/contact/sweeper.h"
#include "cloth/contact/untangle/layers.h"
#include "mesh/adjacency.h"

enum {
    MOST_ROUNDS = 4,
    /* A round needs a pass for each layer of a stack; one whose demands conflict never settles. */
    MOST_PASSES = 50,
};

/* Shares of the distance that pairs are pushed to. Under the first a pair touches. Under the second
 * its side is down to how the input was rounded, and is chosen for it. */
static const double TOUCHING = 0.99;
static const double SIDELESS = 0.05;

/* Asks that one side of a pair be `distance` from the other, along `normal`. */
typedef struct Demand {
    int points[4];
    double weights[4]; /* positive on the side that gives way */
    Vec3 normal;
    double distance;
} Demand;

typedef struct NodeInfo {
    bool pinned;
    int input_face;
} NodeInfo;

typedef struct Starter {
    Sweeper *sweeper;
    const Surfaces *surfaces;
    Vec3 up;
    double farthest_push; /* m */
    ARRAY(NodeInfo) nodes;
    Vec3Array start;
    Vec3Array points;
    Vec3Array shifts; /* in this round */
    TouchArray touches;
    ARRAY(Demand) demands;
} Starter;

static Status describe(Starter *starter, const State *state)
{
    const Surfaces *surfaces = starter->surfaces;
    Vec3 gravity = surfaces->model->gravity;
    Vec3 up = vec3_length(gravity) > 0 ? vec3_unit(vec3_scale(gravity, -1)) : vec3(0, 0, 1);
    /* Leans a little, so that upright sheets have an upper side too. */
    starter->up = vec3_add(up, vec3(0.0131, 0.0073, 0.0037));
    starter->farthest_push = FLOOR_SHARE * surfaces->thickest * (surfaces->soft_count + 2);
    for (int cloth = 0; cloth < surfaces->cloth_count; cloth++) {
        const Mesh *mesh = &state->meshes.items[cloth];
        FOR_EACH_NODE (mesh, handle) {
            const Node *node = mesh_node(mesh, handle);
            NodeInfo info = {node->pin != NO_PIN, mesh_vert(mesh, node->first_vert)->address.face};
            TRY(array_push(&starter->nodes, info));
        }
    }
    for (int solid = 0; solid < state->solids.count; solid++) {
        const SolidState *own = &state->solids.items[solid];
        for (int node = 0; node < own->positions.count; node++) {
            int pin = solid_pin_of(own, &surfaces->model->solids.items[solid], node);
            TRY(array_push(&starter->nodes, (NodeInfo){pin != NO_PIN, node}));
        }
    }
    TRY(surfaces_points_in_state(surfaces, state, &starter->start));
    return array_copy(&starter->points, &starter->start);
}

/* The way that the faces around one side of a pair are wound to face. */
static Vec3 facing(const Starter *starter, const int *side, int count)
{
    const Surfaces *surfaces = starter->surfaces;
    const Vec3 *points = starter->points.items;
    if (count == 3) {
        return triangle_normal(points[side[0]], points[side[1]], points[side[2]]);
    }
    const Object *object = &surfaces->objects.items[surfaces_object_of(surfaces, side[0])];
    const Fans *fans = &object->tessellation.fans;
    points += object->first_point;
    Vec3 total = {0};
    int point = side[0] - object->first_point;
    for (int entry = fans->starts.items[point]; entry < fans->starts.items[point + 1]; entry++) {
        const Triangle *face = &object->tessellation.faces.items[fans->faces.items[entry]];
        if (triangle_has(face, side[count - 1] - object->first_point)) {
            const int *corners = face->corners;
            total = vec3_add(
                total, triangle_normal(points[corners[0]], points[corners[1]], points[corners[2]]));
        }
    }
    return vec3_unit(total);
}

/* Positive if the first side belongs on the side of the second that `normal` points to. */
static double belongs_towards(const Starter *starter, const Touch *touch, Vec3 normal)
{
    int split = touch_first_side(touch);
    const int *sides[2] = {touch->points, touch->points + split};
    Vec3 facings[2] = {facing(starter, sides[0], split), facing(starter, sides[1], 4 - split)};
    int objects[2] = {surfaces_object_of(starter->surfaces, sides[0][0]),
                      surfaces_object_of(starter->surfaces, sides[1][0])};
    double upward = vec3_dot(normal, starter->up);
    /* The later object is a collider if either is, and else a solid if either is. */
    for (int side = 0; side < 2; side++) {
        if (objects[side] >= int_max(objects[!side], starter->surfaces->cloth_count)) {
            double outward = starter->surfaces->objects.items[objects[side]].outward;
            double off = outward != 0 ? outward * vec3_dot(normal, facings[side]) : upward;
            return side == 1 ? off : -off;
        }
    }
    if (objects[0] != objects[1]) {
        int order = layer_order(starter->surfaces, objects[0], objects[1]);
        return upward * (order != 0 ? order : objects[0] - objects[1]);
    }
    /* Of a cloth folded flat, the layer that faces up goes on top; else the later in the input. */
    if (vec3_dot(facings[0], facings[1]) < 0) {
        return vec3_dot(normal, facings[0]);
    }
    const NodeInfo *nodes = starter->nodes.items;
    return upward * (nodes[sides[0][0]].input_face - nodes[sides[1][0]].input_face);
}

/* Towards the first side; zero for a pair that cannot tell, which the pairs around it settle. */
static Vec3 chosen_normal(const Starter *starter, const Touch *touch)
{
    const double least_sine = 0.01;
    const double least_weight = 1e-6;
    const Vec3 *points = starter->points.items;
    const int *at = touch->points;
    Vec3 normal = facing(starter, at + 1, 3);
    if (touch_first_side(touch) == 2) {
        const double *weights = touch->weights;
        normal = vec3_cross(vec3_unit(vec3_sub(points[at[1]], points[at[0]])),
                            vec3_unit(vec3_sub(points[at[3]], points[at[2]])));
        if (vec3_length(normal) < least_sine ||
            smaller(weights[0] * weights[1], weights[2] * weights[3]) < least_weight) {
            return (Vec3){0};
        }
        normal = vec3_unit(normal);
    }
    double towards = belongs_towards(starter, touch, normal);
    return vec3_scale(normal, (towards > 0) - (towards < 0));
}

static bool is_free(const Starter *starter, int point)
{
    return point < starter->nodes.count && !starter->nodes.items[point].pinned;
}

/* The upper side gives way if it can, so that a stack only ever rises. */
static Status add_demand(Starter *starter, const Touch *touch, Vec3 normal, double distance)
{
    bool can_move[2] = {false, false};
    for (int point = 0; point < 4; point++) {
        if (touch->weights[point] != 0 && is_free(starter, touch->points[point])) {
            can_move[point >= touch_first_side(touch)] = true;
        }
    }
    bool first_moves = can_move[0] && (!can_move[1] || vec3_dot(normal, starter->up) > 0);
    double sign = first_moves ? 1 : -1;
    Demand demand = {.normal = vec3_scale(normal, sign), .distance = distance};
    for (int point = 0; point < 4; point++) {
        demand.points[point] = touch->points[point];
        demand.weights[point] = sign * touch->weights[point];
    }
    return array_push(&starter->demands, demand);
}

static double wanted_distance(const Starter *starter, const Touch *touch)
{
    int first = surfaces_object_of(starter->surfaces, int_min(touch->points[0], touch->points[3]));
    int second = surfaces_object_of(starter->surfaces, int_max(touch->points[0], touch->points[3]));
    return smaller(FLOOR_SHARE * surfaces_thickness(starter->surfaces, first, second), touch->gap);
}

static bool is_on_plane(const Starter *starter, const Touch *touch)
{
    const Surfaces *surfaces = starter->surfaces;
    return surfaces->objects.items[surfaces_object_of(surfaces, touch->points[3])].is_plane;
}

/* In the first round, pairs that have a side only keep it: most of them lie beside a sideless pair
 * in the same plane, and would push along that plane. */
static Status list_demands(Starter *starter, bool first_round)
{
    starter->demands.count = 0;
    for (int index = 0; index < starter->touches.count; index++) {
        const Touch *touch = &starter->touches.items[index];
        double wanted = wanted_distance(starter, touch);
        Vec3 normal = touch->normal;
        if (is_on_plane(starter, touch)) {
            if (touch->distance < -wanted) {
                continue;
            }
        } else if (touch->distance < SIDELESS * wanted) {
            normal = chosen_normal(starter, touch);
        } else if (first_round) {
            wanted = smaller(wanted, touch->distance);
        }
        if (vec3_length_squared(normal) > 0) {
            TRY(add_demand(starter, touch, normal, wanted));
        }
    }
    return STATUS_OK;
}

/* Raises each point of the side that gives way to the level that would meet the demand if they were
 * all there, so that a flat sheet rises flat. Returns whether any moved. */
static bool meet_demand(Starter *starter, const Demand *demand)
{
    const Vec3 *points = starter->points.items;
    Vec3 *shifts = starter->shifts.items;
    double level = demand->distance;
    double risen = 0;
    for (int point = 0; point < 4; point++) {
        double weight = demand->weights[point];
        int at = demand->points[point];
        double shifted = weight * vec3_dot(demand->normal, shifts[at]);
        level -= weight * vec3_dot(demand->normal, vec3_sub(points[at], points[demand->points[0]]));
        level -= weight < 0 ? shifted : 0;
        risen += weight > 0 ? shifted : 0;
    }
    double slack = (1 - TOUCHING) * demand->distance;
    bool moved = false;
    for (int point = 0; point < 4 && level - risen > slack; point++) {
        int at = demand->points[point];
        double lacks = level - vec3_dot(demand->normal, shifts[at]);
        Vec3 shift = vec3_add_scaled(shifts[at], demand->normal, lacks);
        if (demand->weights[point] > 0 && is_free(starter, at) && lacks > slack &&
            vec3_distance(vec3_add(points[at], shift), starter->start.items[at]) <=
                starter->farthest_push) {
            shifts[at] = shift;
            moved = true;
        }
    }
    return moved;
}

static Status push_round(Starter *starter, bool first_round, bool *moved)
{
    Vec3 *points = starter->points.items;
    TRY(pair_search_run(&starter->sweeper->search, points, points, 1, &starter->touches));
    TRY(list_demands(starter, first_round));
    TRY(array_resize_zeroed(&starter->shifts, starter->points.count));
    *moved = false;
    bool moving = true;
    for (int pass = 0; pass < MOST_PASSES && moving; pass++) {
        moving = false;
        for (int demand = 0; demand < starter->demands.count; demand++) {
            moving = meet_demand(starter, &starter->demands.items[demand]) || moving;
        }
        *moved = *moved || moving;
    }
    for (int point = 0; *moved && point < starter->nodes.count; point++) {
        points[point] = vec3_add(points[point], starter->shifts.items[point]);
    }
    return STATUS_OK;
}

static Status push_apart(Starter *starter, State *state)
{
    bool moved = false;
    for (int round = 0; round < 2 || (moved && round < MOST_ROUNDS); round++) {
        TRY(push_round(starter, round == 0, &moved));
    }
    const Vec3 *next = starter->points.items;
    for (int cloth = 0; cloth < state->meshes.count; cloth++) {
        Mesh *mesh = &state->meshes.items[cloth];
        FOR_EACH_NODE (mesh, node) {
            mesh_node(mesh, node)->position = *next++;
        }
    }
    for (int solid = 0; solid < state->solids.count; solid++) {
        Vec3Array *positions = &state->solids.items[solid].positions;
        for (int node = 0; node < positions->count; node++) {
            positions->items[node] = *next++;
        }
    }
    return STATUS_OK;
}

static Status start(Starter *starter, State *state)
{
    Sweeper *sweeper = starter->sweeper;
    state->crossings.count = 0;
    TRY(sweeper_set_state(sweeper, state));
    TRY(describe(starter, state));
    TRY(push_apart(starter, state));
    return tangles_find(&sweeper->tangles, &sweeper->search, starter->points.items, FIND_ALL,
                        &state->crossings);
}

Status start_apart(Sweeper *sweeper, State *state)
{
    Starter starter = {.sweeper = sweeper, .surfaces = &sweeper->surfaces};
    Status status = start(&starter, state);
    array_free(&starter.nodes);
    array_free(&starter.start);
    array_free(&starter.points);
    array_free(&starter.shifts);
    array_free(&starter.touches);
    array_free(&starter.demands);
    return status;
}

/* A Node that is pinned onto a surface needs its exemption, but is no mistake. */
static Status warn_of_deep(Sweeper *sweeper, const State *state, CrossingArray *deep,
                           WarningArray *warnings)
{
    const Model *model = sweeper->surfaces.model;
    TRY(surfaces_points_in_state(&sweeper->surfaces, state, &sweeper->points));
    TRY(tangles_find(&sweeper->tangles, &sweeper->search, sweeper->points.items, FIND_DEEP, deep));
    for (const Crossing *crossing = deep->items; crossing < deep->items + deep->count; crossing++) {
        const int *objects = crossing->objects;
        ObjectName first = model_object_name(model, objects[0]);
        ObjectName other = model_object_name(model, objects[1]);
        TRY(warn(warnings, "starts_crossed", state->frame, crossing->position,
                 "%s starts through %s and could not be brought out here, so contact is off "
                 "there until they part; move them clear of each other",
                 first.text, objects[0] == objects[1] ? "itself" : other.text));
    }
    return sweeper_set_state(sweeper, state);
}

Status start_warn_of_crossings(Sweeper *sweeper, const State *state, WarningArray *warnings)
{
    CrossingArray deep = {0};
    Status status =
        state->crossings.count > 0 ? warn_of_deep(sweeper, state, &deep, warnings) : STATUS_OK;
    array_free(&deep);
    return status;
}
