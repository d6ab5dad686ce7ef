/* A body is a connected piece of a soft object, seen as a whole. A rigid motion changes no elastic
 * energy, so what is known of that holds however stiff or limp the body is. */
#pragma once

#include "model/packed.h"
#include "simulation/bodies/twist.h"

typedef struct Body {
    int object;
    int first; /* of its nodes, in `members` */
    int end;
    double mass; /* kg, with its fixed nodes */

    /* As last measured. */
    Vec3 centre;
    Sym3 inertia; /* kg m^2, about the centre */
    Freedom freedom;
    Vec3 pivot; /* the middle of its fixed nodes, or else the centre */
    Vec3 axis;  /* of a hinge */
} Body;

/* A zeroed Bodies is empty. */
typedef struct Bodies {
    Pool *pool;
    ARRAY(Body) list; /* object after object */
    IntArray members;
    IntArray node_bodies;
    uint64_t checksum; /* of the elements that those were found from */
} Bodies;

#define FOR_EACH_BODY(bodies, body)                                                                \
    for (Body * (body) = (bodies)->list.items;                                                     \
         (body) < (bodies)->list.items + (bodies)->list.count; (body)++)

#define FOR_EACH_MEMBER(bodies, body, node)                                                        \
    for (int member = (body)->first, (node);                                                       \
         member < (body)->end && ((node) = (bodies)->members.items[member], true); member++)

enum {
    MEMBERS_PER_CHUNK = 512
};

/* Does the same to some of a body's nodes as a PoolSum does to its items. */
typedef void MemberSum(void *context, const int *nodes, int count, void *sum);

/* Shares a loop over a body's nodes among the threads. `sum` is as pool_sum has it. */
#define body_sum(bodies, body, task, context, sum)                                                 \
    body_sum_raw((bodies), (body), (task), (context), (sum), sizeof *(sum))
#define body_run(bodies, body, task, context)                                                      \
    body_sum_raw((bodies), (body), (task), (context), &(double){0}, 0)
void body_sum_raw(const Bodies *bodies, const Body *body, MemberSum *task, void *context, void *sum,
                  size_t bytes);

typedef void BodyTask(void *context, Body *body);

/* Shares the small bodies among the threads, and then gives the large ones in turn, whose own loops
 * are shared. A task changes only what is its body's. */
void bodies_run(Bodies *bodies, BodyTask *task, void *context);

/* While the `checksum` of the elements stays the same, only the masses are found again. */
Status bodies_find(Bodies *bodies, const Packed *packed, uint64_t checksum);
void bodies_free(Bodies *bodies);

/* Measures a body with its nodes at `positions`. */
void body_measure(const Bodies *bodies, Body *body, const Packed *packed, const Vec3 *positions);
void bodies_measure(Bodies *bodies, const Packed *packed, const Vec3 *positions);

/* m: the root mean square distance of its mass from its centre. */
double body_radius(const Body *body);

/* Inverts a block about its pivot, for the motions that it is free to make. */
RigidBlock body_inverse_within_freedom(const Body *body, const RigidBlock *block);

/* The angular velocity that has this angular momentum. Nodes on one line do not spin about it. */
Vec3 body_spin_of(const Body *body, Vec3 angular_momentum);

/* Sums a field of velocities over a body. Start from zero. */
typedef struct Momenta {
    Vec3 linear;
    Vec3 angular;   /* about the centre */
    double squares; /* twice the kinetic energy */
} Momenta;

static inline void momenta_add(Momenta *momenta, double mass, Vec3 arm, Vec3 velocity)
{
    Vec3 momentum = vec3_scale(velocity, mass);
    momenta->linear = vec3_add(momenta->linear, momentum);
    momenta->angular = vec3_add(momenta->angular, vec3_cross(arm, momentum));
    momenta->squares += vec3_dot(momentum, velocity);
}

/* Of the nodes' velocities of one kind. */
Momenta body_momenta(const Bodies *bodies, const Body *body, const Packed *packed, int kind);

/* The rigid motion about the centre that has these momenta. */
Twist body_twist_of(const Body *body, const Momenta *momenta);

/* Twice the kinetic energy, in the three parts that add up to it. */
typedef struct MotionParts {
    double travel;
    double spin;
    double deformation;
} MotionParts;

MotionParts body_parts_of(const Body *body, const Momenta *momenta);
