/* A plane or a mesh that the scene moves, and that forces do not. */
#pragma once

#include "mesh/character/skinning.h"
#include "mesh/surface/surface.h"
#include "model/animation/lead_in.h"
#include "model/animation/motion.h"
#include "model/animation/stance.h"

typedef enum ColliderKind {
    COLLIDER_PLANE,
    COLLIDER_MESH,
} ColliderKind;

/* Placed in the world; `motion` acts after that. */
typedef struct Collider {
    ColliderKind kind;
    Vec3 point;      /* of a plane */
    Vec3 normal;     /* of a plane, of unit length */
    Surface surface; /* of a mesh, as read: not mended */
    /* A deforming mesh's positions, frame after frame from `first_frame`; the last is held. Else
     * empty. At time 0 it is the surface, or the last pose of `lead_in`. */
    Vec3Array sequence;
    int first_frame;
    LeadIn lead_in;
    /* Of a mesh that has an animation, whose surface is then its rest pose. Else empty. */
    Character character;
    Affine character_placing;
    Poser poser;
    Spot spot; /* where it is in the preroll, if frame 0 has it away from its rest pose */
    Motion motion;
    double friction;
    DoubleArray contact_weights; /* by position; may be empty */
} Collider;

static inline bool collider_deforms(const Collider *collider)
{
    return collider->lead_in.poses > 0 || collider->character.tracks.count > 0 ||
           collider->sequence.count > collider->surface.positions.count;
}

/* When this changes, a Simulation must be made anew. */
static inline bool collider_moves(const Collider *collider)
{
    return collider->motion.keys.count > 1 || collider_deforms(collider);
}

static inline void collider_free(Collider *collider)
{
    surface_free(&collider->surface);
    array_free(&collider->sequence, &collider->lead_in.shifts);
    character_free(&collider->character);
    poser_free(&collider->poser);
    array_free(&collider->contact_weights, &collider->motion.keys, &collider->spot.shares);
}
