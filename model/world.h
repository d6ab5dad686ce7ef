/* A Model's objects as the step works on them: packed for arithmetic, and as surfaces for contact.
 * These functions carry a State there and back, through each object's Kind. */
#pragma once

#include "model/kind.h"

/* A zeroed World is empty. It points into itself, so it must not move. */
typedef struct World {
    const Model *model;
    const Kind *const *kinds; /* by ObjectKind */
    Pool *pool;
    Packed packed;
    Collisions collisions;
    NodeStateArray nodes; /* scratch, as is the next */
    Vec3Array points;
    ByteArray is_assembled; /* by object: its kind puts it together after the first frame */
} World;

/* Free it even if this fails. `device` is as for detector_init. */
Status world_init(World *world, const Model *model, const Kind *const *kinds, Device *device,
                  Pool *pool);
void world_free(World *world);

static inline const Surfaces *world_surfaces(const World *world)
{
    return &world->collisions.detector.surfaces;
}

/* Replaces `packed`. This and the next may run at once. */
Status world_pack(World *world, const State *state);

/* Gives contact the meshes and the known crossings: after any change to the meshes, and at the
 * start of each frame. */
Status world_set_surfaces(World *world, const State *state);

/* Writes positions, velocities and rest shapes back to the state that was packed. */
void world_unpack(const World *world, State *state);

/* Replaces `nodes` with those of the soft objects from `first` to `end` - 1. */
Status world_list_nodes(World *world, const State *state, int first, int end);

/* Appends one object's points, as the State has them. */
Status world_add_points(World *world, const State *state, int object, Vec3Array *points);
/* Replaces `points` with those of every object. */
Status world_points(World *world, const State *state, Vec3Array *points);

/* Writes where the scene has the colliders that move at `time` into their part of `points`. */
void world_pose_colliders(const World *world, double time, Vec3 *points);

OverstretchTest world_overstretch_test(World *world);
