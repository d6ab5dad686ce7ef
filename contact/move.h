/* A step as contact sees it: every point going in a straight line. */
#pragma once

#include "base/os/memory.h"
#include "contact/contact.h"
#include "contact/rigid_move.h"
#include "gpu/tables/row_tables.h"

/* Points are those of the Surfaces: the soft objects' nodes, then the colliders' points. */
typedef struct Move {
    const Vec3 *from; /* free of crossings */
    Vec3 *to;
    const NodeLoad *loads; /* by node, as is the next */
    const int *node_objects;
    int node_count;
    Pool *pool;              /* for loops over its contacts; or NULL */
    const RigidMove *rigids; /* by soft object; NULL if none is rigid */
} Move;

/* Whether forces move the point: pins and colliders are kinematic. */
static inline bool point_is_free(const Move *move, int point)
{
    return point >= 0 && point < move->node_count && move->loads[point].inertia > 0;
}

/* The rigid body that a point is of, or NULL. */
static inline const RigidMove *point_rigid(const Move *move, int point)
{
    bool may_be = move->rigids && point >= 0 && point < move->node_count;
    const RigidMove *body = may_be ? &move->rigids[move->node_objects[point]] : NULL;
    return body && body->end > 0 ? body : NULL;
}

static inline const RigidMove *contact_rigid(const Contact *contact, const Move *move, int side)
{
    return point_rigid(move, contact->points[side == 0 ? 0 : 3]);
}

/* Whether it is between two rigid bodies, or one and a collider. */
static inline bool contact_is_rigid(const Contact *contact, const Move *move)
{
    int low = int_min(contact->points[0], contact->points[3]);
    int high = int_max(contact->points[0], contact->points[3]);
    return point_rigid(move, low) && (high >= move->node_count || point_rigid(move, high));
}

/* Whether it is of a rigid body that its pins leave no freedom. */
static inline bool point_is_held(const Move *move, int point)
{
    const RigidMove *body = point_rigid(move, point);
    return body && body->freedom == FREEDOM_NONE;
}

/* Whether a force on the point moves it alone. */
static inline bool point_is_loose(const Move *move, int point)
{
    return point_is_free(move, point) && !point_rigid(move, point);
}

/* Asks for what a loop will soon read of a contact's nodes: their loads, and these values. */
static inline void contact_prefetch(const Contact *contact, const Move *move,
                                    const Vec3 *const *values, int count)
{
#pragma GCC unroll 4
    for (int corner = 0; corner < 4; corner++) {
        int node = int_min(contact->points[corner], move->node_count - 1);
        memory_prefetch(&move->loads[node].inertia, 1);
        for (int index = 0; index < count; index++) {
            memory_prefetch(&values[index][node].y, 1);
        }
    }
}

/* Brings the distances up to date with the move's ends, along the normals that they have. */
void contacts_measure(const ContactArray *contacts, const Move *move);

/* What keeps one side of a contact from being pushed away. */
typedef enum Support {
    SUPPORT_NONE,
    SUPPORT_PIN, /* pins have most of its weight */
    SUPPORT_COLLIDER,
} Support;

static inline Support contact_support(const Contact *contact, const Move *move, int side)
{
    if (contact->points[side == 0 ? 0 : 3] >= move->node_count) {
        return SUPPORT_COLLIDER;
    }
    double pinned = point_is_held(move, contact->points[side == 0 ? 0 : 3]);
    for (int corner = 0; corner < 4; corner++) {
        if (contact_side_of(contact, corner) == side &&
            !point_is_free(move, contact->points[corner])) {
            pinned += fabs(contact->weights[corner]);
        }
    }
    return pinned > 0.5 ? SUPPORT_PIN : SUPPORT_NONE;
}

/* m/N: how far a force parts the pair against inertia alone; 0 if nothing in it is free. */
static inline double contact_mobility(const Contact *contact, const Move *move)
{
    double mobility = 0;
    for (int corner = 0; corner < 4; corner++) {
        if (point_is_loose(move, contact->points[corner])) {
            mobility +=
                square(contact->weights[corner]) / move->loads[contact->points[corner]].inertia;
        }
    }
    for (int side = 0; move->rigids && side < 2; side++) {
        const RigidMove *body = contact_rigid(contact, move, side);
        mobility +=
            body ? rigid_mobility(body, contact_place(contact, side, move->from), contact->normal)
                 : 0;
    }
    return mobility;
}

/* Raises the pair's separation in `values`, positions or velocities, by moving its free nodes as an
 * impulse would. A node with next to no weight in the pair is not thrown far for it. */
static inline void contact_separate(const Contact *contact, const Move *move, double amount,
                                    Vec3 *values)
{
    double mobility = contact_mobility(contact, move);
    const double most_leverage = 4;
    double farthest = most_leverage * fabs(amount);
    for (int corner = 0; corner < 4 && mobility > 0; corner++) {
        int point = contact->points[corner];
        if (point_is_loose(move, point)) {
            double own =
                amount * contact->weights[corner] / (move->loads[point].inertia * mobility);
            values[point] =
                vec3_add_scaled(values[point], contact->normal, clamped(own, -farthest, farthest));
        }
    }
    for (int side = 0; move->rigids && side < 2 && mobility > 0; side++) {
        const RigidMove *body = contact_rigid(contact, move, side);
        if (body && body->freedom != FREEDOM_NONE) {
            double force = amount / larger(mobility, body->least_mobility);
            rigid_push(body, move->from, contact_place(contact, side, move->from),
                       vec3_scale(contact_push_on(contact, side), force), values);
        }
    }
}
