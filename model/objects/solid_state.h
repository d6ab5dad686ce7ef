/* What changes of one solid as it moves, flows and breaks. */
#pragma once

#include "mesh/mesh.h"
#include "mesh/tetrahedra/islands.h"
#include "model/objects/rest_shape.h"
#include "model/objects/solid.h"

/* A zeroed SolidState is empty. Tetrahedra keep the Solid's order, and their corners too. A crack
 * parts a node into copies, which are appended; tetrahedra with a crack between them are no longer
 * neighbours. */
typedef struct SolidState {
    SolidMesh mesh;   /* its positions are where the Solid has each node */
    IntArray origins; /* by node: the Solid's node that it is, or is a copy of */
    Vec3Array positions;
    Vec3Array velocities[VELOCITY_KINDS];
    /* By tetrahedron, as plastic flow has left it. Empty if the material cannot yield. */
    ARRAY(RestShape) shapes;
    /* Follows from the mesh, and is not stored. Its count is 0 until they are needed. */
    Islands islands;
} SolidState;

void solid_state_free(SolidState *state);
/* Replaces what `copy` holds. */
Status solid_state_copy(SolidState *copy, const SolidState *state);

/* Fills an empty state with the solid at rest, and its pins where they are at `time`. */
Status solid_state_start(SolidState *state, const Solid *solid, double time);

/* Appends a node that is as `node` is, and in no tetrahedron yet. */
Status solid_state_copy_node(SolidState *state, int node);

/* The node's pin group, or NO_PIN. */
static inline int solid_pin_of(const SolidState *state, const Solid *solid, int node)
{
    return solid->node_pins.items[state->origins.items[node]];
}

/* The tetrahedron's shape before any flow. */
RestShape solid_first_shape(const SolidState *state, int tetrahedron);
