#include "contact/separation.h"

#include "contact/geometry/time_of_impact.h"
#include "contact/rigid_separation.h"
#include "contact/untangle/layers.h"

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

typedef struct Separator {
    PairSearch *search;
    const Surfaces *surfaces;
    Vec3 up;
    double farthest_push; /* m */
    const NodeOrigin *origins;
    int node_count;
    Vec3Array start;
    Vec3 *points;
    Vec3Array shifts; /* in this round */
    ContactArray contacts;
    ARRAY(Demand) demands;
} Separator;

/* The way that the faces around one side of a pair are wound to face. */
static Vec3 facing(const Separator *separator, const int *side, int count)
{
    const Surfaces *surfaces = separator->surfaces;
    const Vec3 *points = separator->points;
    if (count == 3) {
        return triangle_normal(points[side[0]], points[side[1]], points[side[2]]);
    }
    const ContactObject *object = &surfaces->objects.items[surfaces_object_of(surfaces, side[0])];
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
static double belongs_towards(const Separator *separator, const Contact *contact, Vec3 normal)
{
    int split = contact_first_side(contact);
    const int *sides[2] = {contact->points, contact->points + split};
    Vec3 facings[2] = {facing(separator, sides[0], split), facing(separator, sides[1], 4 - split)};
    int objects[2] = {surfaces_object_of(separator->surfaces, sides[0][0]),
                      surfaces_object_of(separator->surfaces, sides[1][0])};
    double upward = vec3_dot(normal, separator->up);
    /* The later object is a collider if either is, and else a solid if either is. */
    for (int side = 0; side < 2; side++) {
        const ContactObject *object = &separator->surfaces->objects.items[objects[side]];
        if (objects[side] >= objects[!side] && !object->is_sheet) {
            double outward = object->outward;
            double off = outward != 0 ? outward * vec3_dot(normal, facings[side]) : upward;
            return side == 1 ? off : -off;
        }
    }
    if (objects[0] != objects[1]) {
        int order = layer_order(separator->surfaces, objects[0], objects[1]);
        return upward * (order != 0 ? order : objects[0] - objects[1]);
    }
    /* Of a cloth folded flat, the layer that faces up goes on top; else the later in the input. */
    if (vec3_dot(facings[0], facings[1]) < 0) {
        return vec3_dot(normal, facings[0]);
    }
    const NodeOrigin *nodes = separator->origins;
    return upward * (nodes[sides[0][0]].input_element - nodes[sides[1][0]].input_element);
}

static bool is_on_rod(const Separator *separator, int point)
{
    const Surfaces *surfaces = separator->surfaces;
    return surfaces->objects.items[surfaces_object_of(surfaces, point)].radius > 0;
}

/* Towards the first side; zero for a pair that cannot tell, which the pairs around it settle. */
static Vec3 chosen_normal(const Separator *separator, const Contact *contact)
{
    const double least_sine = 0.01;
    const double least_weight = 1e-6;
    const Vec3 *points = separator->points;
    const int *at = contact->points;
    Vec3 normal = facing(separator, at + 1, 3);
    if (contact_first_side(contact) == 2) {
        const double *weights = contact->weights;
        Vec3 tangent = vec3_unit(vec3_sub(points[at[1]], points[at[0]]));
        normal = vec3_cross(tangent, vec3_unit(vec3_sub(points[at[3]], points[at[2]])));
        bool is_parallel = vec3_length(normal) < least_sine;
        if (is_on_rod(separator, at[0]) && is_on_rod(separator, at[2])) {
            /* Two rods have no faces whose pairs could tell instead. */
            normal = is_parallel ? vec3_across(separator->up, tangent) : normal;
        } else if (is_parallel ||
                   smaller(weights[0] * weights[1], weights[2] * weights[3]) < least_weight) {
            return (Vec3){0};
        }
        normal = vec3_unit(normal);
    }
    double towards = belongs_towards(separator, contact, normal);
    return vec3_scale(normal, (towards > 0) - (towards < 0));
}

static bool is_free(const Separator *separator, int point)
{
    const Surfaces *surfaces = separator->surfaces;
    return point < separator->node_count && !separator->origins[point].is_pinned &&
           !surfaces->objects.items[surfaces_object_of(surfaces, point)].is_rigid;
}

/* The upper side gives way if it can, so that a stack only ever rises. */
static Status add_demand(Separator *separator, const Contact *contact, Vec3 normal, double distance)
{
    bool can_move[2] = {false, false};
    for (int point = 0; point < 4; point++) {
        if (contact->weights[point] != 0 && is_free(separator, contact->points[point])) {
            can_move[point >= contact_first_side(contact)] = true;
        }
    }
    bool first_moves = can_move[0] && (!can_move[1] || vec3_dot(normal, separator->up) > 0);
    double sign = first_moves ? 1 : -1;
    Demand demand = {.normal = vec3_scale(normal, sign), .distance = distance};
    for (int point = 0; point < 4; point++) {
        demand.points[point] = contact->points[point];
        demand.weights[point] = sign * contact->weights[point];
    }
    return array_push(&separator->demands, demand);
}

static double wanted_distance(const Separator *separator, const Contact *contact)
{
    int first =
        surfaces_object_of(separator->surfaces, int_min(contact->points[0], contact->points[3]));
    int second =
        surfaces_object_of(separator->surfaces, int_max(contact->points[0], contact->points[3]));
    return smaller(FLOOR_SHARE * surfaces_thickness(separator->surfaces, first, second),
                   contact->gap);
}

static bool is_on_plane(const Separator *separator, const Contact *contact)
{
    const Surfaces *surfaces = separator->surfaces;
    return surfaces->objects.items[surfaces_object_of(surfaces, contact->points[3])].is_plane;
}

/* In the first round, pairs that have a side only keep it: most of them lie beside a sideless pair
 * in the same plane, and would push along that plane. */
static Status list_demands(Separator *separator, bool first_round)
{
    separator->demands.count = 0;
    for (int index = 0; index < separator->contacts.count; index++) {
        const Contact *contact = &separator->contacts.items[index];
        double wanted = wanted_distance(separator, contact);
        Vec3 normal = contact->normal;
        if (is_on_plane(separator, contact)) {
            if (contact->distance < -wanted) {
                continue;
            }
        } else if (contact->distance < SIDELESS * wanted) {
            normal = chosen_normal(separator, contact);
        } else if (first_round) {
            wanted = smaller(wanted, contact->distance);
        }
        if (vec3_length_squared(normal) > 0) {
            TRY(add_demand(separator, contact, normal, wanted));
        }
    }
    return STATUS_OK;
}

/* Raises each point of the side that gives way to the level that would meet the demand if they were
 * all there, so that a flat sheet rises flat. Returns whether any moved. */
static bool meet_demand(Separator *separator, const Demand *demand)
{
    const Vec3 *points = separator->points;
    Vec3 *shifts = separator->shifts.items;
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
        if (demand->weights[point] > 0 && is_free(separator, at) && lacks > slack &&
            vec3_distance(vec3_add(points[at], shift), separator->start.items[at]) <=
                separator->farthest_push) {
            shifts[at] = shift;
            moved = true;
        }
    }
    return moved;
}

static Status push_round(Separator *separator, bool first_round, bool *moved)
{
    Vec3 *points = separator->points;
    TRY(pair_search_run(separator->search, points, points, 1, &separator->contacts));
    TRY(list_demands(separator, first_round));
    TRY(array_resize_zeroed(&separator->shifts, separator->surfaces->point_count));
    *moved = false;
    bool moving = true;
    for (int pass = 0; pass < MOST_PASSES && moving; pass++) {
        moving = false;
        for (int demand = 0; demand < separator->demands.count; demand++) {
            moving = meet_demand(separator, &separator->demands.items[demand]) || moving;
        }
        *moved = *moved || moving;
    }
    for (int point = 0; *moved && point < separator->node_count; point++) {
        points[point] = vec3_add(points[point], separator->shifts.items[point]);
    }
    return STATUS_OK;
}

static Status push_apart(Separator *separator)
{
    TRY(array_append(&separator->start, separator->points, separator->surfaces->point_count));
    bool moved = false;
    for (int round = 0; round < 2 || (moved && round < MOST_ROUNDS); round++) {
        TRY(push_round(separator, round == 0, &moved));
    }
    return STATUS_OK;
}

Status separate_touching(Detector *detector, const NodeOrigin *origins, Vec3 *points)
{
    const Surfaces *surfaces = &detector->surfaces;
    Vec3 gravity = surfaces->gravity;
    Vec3 up = vec3_length(gravity) > 0 ? vec3_unit(vec3_scale(gravity, -1)) : vec3(0, 0, 1);
    Separator separator = {
        .search = &detector->search,
        .surfaces = surfaces,
        /* Leans a little, so that upright sheets have an upper side too. */
        .up = vec3_add(up, vec3(0.0131, 0.0073, 0.0037)),
        .farthest_push = FLOOR_SHARE * surfaces->thickest * (surfaces->soft_count + 2),
        .origins = origins,
        .node_count = surfaces_collider_start(surfaces, 0),
        .points = points,
    };
    TRY(separate_rigid(detector, origins, separator.up, points));
    Status status = push_apart(&separator);
    array_free(&separator.start, &separator.shifts, &separator.contacts, &separator.demands);
    return status;
}
