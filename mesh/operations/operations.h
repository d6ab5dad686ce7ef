/* Split, collapse, flip, move, weld, separate and rip. Each has a test that changes nothing, and an
 * action that needs its test to have passed. None turns a Face over in rest or world space, doubles
 * an Edge or leaves an element loose. Only a weld or a separation changes the surface's topology.
 *
 * An action appends what it did to `diff`, which may be NULL. If memory runs out, the operation is
 * whole or not begun, but the diff may lack some of it. */
#pragma once

#include "mesh/adjacency.h"
#include "mesh/diff.h"
#include "mesh/wedge.h"

/* A point of the reference surface, for a Vert. */
typedef struct RestPoint {
    Vec3 rest;
    Address address;
} RestPoint;

/* Where a new or moved Node goes. */
typedef struct Placement {
    Vec3 position;
    /* For each of its Verts. In a split, the second is on the twin's side, and unused if there is
     * no twin. In a move, they are in the order of the Node's list. */
    RestPoint points[2];
    int pin;
    double
        fraction; /* split only: of the way from the Edge's first Vert; it blends what they carry */
} Placement;

bool mesh_can_split(const Mesh *mesh, EdgeHandle edge, const Placement *placement);
/* Splits the twin too. The halves inherit the flags. */
Status mesh_split(Mesh *mesh, EdgeHandle edge, const Placement *placement, MeshDiff *diff,
                  NodeHandle *added);

/* `gone` is either end of the edge, and is merged into the other. A Node on kept edges may go only
 * along them, and only if it has two. Its threads go with it. */
bool mesh_can_collapse(const Mesh *mesh, EdgeHandle edge, NodeHandle gone);
Status mesh_collapse(Mesh *mesh, EdgeHandle edge, NodeHandle gone, MeshDiff *diff);

bool mesh_can_flip(const Mesh *mesh, EdgeHandle edge);
Status mesh_flip(Mesh *mesh, EdgeHandle edge, MeshDiff *diff, EdgeHandle *added);

/* Keeping a Node on its kept edges is up to the caller, who knows where they run. */
bool mesh_can_move(const Mesh *mesh, NodeHandle node, const Placement *placement);
Status mesh_move(Mesh *mesh, NodeHandle node, const Placement *placement, MeshDiff *diff);

/* Merges a thread's ends at `position`, into the one that is not `gone`, which gets the Verts of
 * both and their momentum. The thread goes, as does any that would double an Edge, and the sides of
 * a seam become twins once they join the same Nodes. A pinned Node neither goes nor moves. */
bool mesh_can_weld(const Mesh *mesh, EdgeHandle thread, NodeHandle gone, Vec3 position);
Status mesh_weld(Mesh *mesh, EdgeHandle thread, NodeHandle gone, Vec3 position, MeshDiff *diff);
/* Finds two Edges that the weld would make one, and that are not the sides of a seam. */
bool mesh_weld_doubles(const Mesh *mesh, EdgeHandle thread, EdgeHandle doubled[2]);

/* Gives the wedge's Faces a new Node, without a pin, at `position`. Some Face must stay, and the
 * Node may have no thread. Where the wedge had a neighbour, the Edge between them becomes two torn
 * ones, which are kept and not sewn, and its far end becomes a tip. */
bool mesh_can_separate(const Mesh *mesh, const Wedge *wedge, Vec3 position);
Status mesh_separate(Mesh *mesh, const Wedge *wedge, Vec3 position, MeshDiff *diff,
                     NodeHandle *added);

/* Removes a thread between two Nodes that have Faces. A seam that it leaves open is sewn no more.
 */
bool mesh_can_rip(const Mesh *mesh, EdgeHandle thread);
Status mesh_rip(Mesh *mesh, EdgeHandle thread, MeshDiff *diff);

/* Between two Nodes that no Edge joins. */
Status mesh_add_thread(Mesh *mesh, NodeHandle a, NodeHandle b, MeshDiff *diff);
