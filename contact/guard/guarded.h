/* The objects as the guard sees them while meshes are being edited. */
#pragma once

#include "contact/crossing.h"
#include "contact/geometry/surfaces.h"
#include "mesh/mesh.h"

/* A collider that never moves needs neither. */
typedef struct GuardedObject {
    const Mesh *mesh; /* of one that may be edited meanwhile; else NULL */
    Vec3Array points; /* of any other, whose faces are those that the Surfaces have */
} GuardedObject;

typedef struct GuardedScene {
    const Surfaces *surfaces;
    const GuardedObject *objects;
    const CrossingArray *crossings; /* NULL if they are not known yet */
} GuardedScene;
