/* Finds what touches as cloth and colliders move in straight lines. Geometry only: no forces. */
#pragma once

#include "cloth/model.h"
#include "cloth/state.h"
#include "gpu/device.h"

/* A pair that is near, or that would meet: a point and a face, two edges, or a node and a plane.
 * Its separation at positions x is normal . (sum of weights[k] x[points[k]]). */
typedef struct Touch {
    uint64_t key;      /* names the pair until the mesh changes; touches are sorted by it */
    int points[4];     /* a point and a face's corners, or two edges' ends */
    double weights[4]; /* of the closest points: one side's sum to 1, the other's to -1 */
    Vec3 normal;       /* of unit length, towards the side with positive weights */
    double gap;        /* m: the separation at which it starts to push */
    double distance;   /* m: its separation at the end of the move; negative once through */
    /* The share of the move that is free for this pair, at which weights and normal are taken:
     * 1 if it never comes closer than its floor on the way. */
    double free_share;
    double area; /* m^2 of cloth that it stands for, so that refining changes no pressure */
    double friction;
} Touch;

typedef ARRAY(Touch) TouchArray;

/* The surfaces of a scene over one array of points: every cloth's Nodes, cloth after cloth in slot
 * order, every solid's nodes, then every collider's points. A plane has three, a triangle in it
 * that faces its way, so that its touches are those of a point and a face without bounds, and
 * friction follows its spin. */
typedef struct Sweeper Sweeper;

/* The arguments must outlive it. Still colliders are indexed once, here. With a device, the grids
 * run there as kernels, and its failures stay there for device_check; with NULL, on the host. */
Status sweeper_create(const Model *model, Device *device, Pool *pool, Sweeper **sweeper);
void sweeper_free(Sweeper *sweeper);

/* Takes the meshes and the known crossings: after any change to the meshes, and at the start of
 * each frame while there are crossings, whose exempt pairs it finds from the State's positions. */
Status sweeper_set_state(Sweeper *sweeper, const State *state);
int sweeper_point_count(const Sweeper *sweeper);

/* Where a collider's points begin; with the number of colliders, where the last one's end. */
int sweeper_collider_start(const Sweeper *sweeper, int collider);

/* Writes where the scene wants the colliders' points at `time` into their part of `points`. */
void sweeper_place_colliders(const Sweeper *sweeper, double time, Vec3 *points);

/* Replaces `touches` with every pair that ends within `reach` times its gap, or whose free share
 * is under 1. If none has such a share, nothing passes through anything on the way. The result
 * depends on the arguments and the state alone, not on earlier calls or the thread count.
 * Within one cloth, reach ends at three quarters of the rest distance. A move cut to its least free
 * share passes through nothing, and a pair whose points stay still is free. Fails, with no message,
 * on points that are not finite. `reach` is at most 1. */
Status sweeper_sweep(Sweeper *sweeper, const Vec3 *from, const Vec3 *to, double reach,
                     TouchArray *touches);

enum {
    ALL_OBJECTS = -1
};

/* Exempts the pairs of a collider's point with one soft object or all, until the move is accepted
 * or they are forgotten. */
Status sweeper_release(Sweeper *sweeper, int point, int object);
bool sweeper_has_released(const Sweeper *sweeper, int point, int object);
void sweeper_forget_released(Sweeper *sweeper);

/* After a move is accepted: lets each known crossing follow its surfaces as they slide, adds those
 * of released points, and drops those that have parted. Later sweeps exempt the pairs around them.
 */
Status sweeper_follow_crossings(Sweeper *sweeper, const Vec3 *points, CrossingArray *crossings);
