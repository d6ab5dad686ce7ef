/* Everything about a simulation that changes. The next frame is a pure function of the Model and
 * this, so a stored State resumes bit for bit. */
#pragma once

#include "cloth/solid/solid_state.h"
#include "mesh/mesh.h"

/* Two objects that pass through each other, because the input did or a collider let go. Which pairs
 * that exempts and pulls is worked out from the positions, so it needs no name that outlives
 * remeshing. */
typedef struct Crossing {
    int objects[2]; /* cloths, then solids, then colliders; the first is no greater */
    Vec3 position;  /* one of the places where they cross now */
} Crossing;

typedef ARRAY(Crossing) CrossingArray;

/* A collider's point that has given way to squeezed cloth. */
typedef struct HeldPoint {
    int collider;
    int point;
    Vec3 position;
} HeldPoint;

typedef ARRAY(HeldPoint) HeldPointArray;

/* A zeroed State is empty. */
typedef struct State {
    int frame;
    double elapsed;     /* s into the next frame, while cloth tears between its steps; else 0 */
    double last_step;   /* s; 0 when the Nodes' history is not to be used */
    double next_step;   /* s; the length to try first */
    ARRAY(Mesh) meshes; /* one for each cloth */
    ARRAY(SolidState) solids;
    CrossingArray crossings;
    HeldPointArray held_points;
} State;

static inline double state_time(const State *state, double fps)
{
    return state->frame / fps + state->elapsed;
}

void state_free(State *state);
/* Replaces what `copy` holds. */
Status state_copy(State *copy, const State *state);
/* The same, for a frame that edits no mesh: see mesh_copy_nodes and mesh_unshare. */
Status state_copy_motion(State *copy, const State *state);
void state_unshare(State *state, const State *keeper);
