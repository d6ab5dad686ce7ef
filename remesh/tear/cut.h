/* Cuts a moving mesh where a tear asks for it, in any remesh mode. Knows no physics. */
#pragma once

#include "remesh/flat_fan.h"
#include "remesh/remesh.h"
#include "remesh/tear/separation.h"

/* Cuts come between these two, with no other use of the remesher. The end keeps the mean of each
 * velocity, and tells whether the mesh has changed at all. */
Status cuts_begin(Remesher *remesher, const RemeshJob *job, Error *error);
Status cuts_end(Remesher *remesher, bool *changed);

typedef struct Cut {
    bool done;
    int tip_count;      /* none where it ran out at a boundary, two from inside the cloth */
    NodeHandle tips[2]; /* where it now ends */
} Cut;

/* Separates a Node at right angles to `pull`, a direction in the world, as far as its neighbours.
 * Edges are made to run that way; a dynamic mesh is refined there too. Nothing is separated at a
 * pin, nor where that would leave a fragment, or where the guard refuses. */
Status cut_node(Remesher *remesher, NodeHandle node, Vec3 pull, Cut *cut);
