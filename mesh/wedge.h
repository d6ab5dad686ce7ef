/* The Faces around a Node in their order, which a tear needs and a Node's own lists do not have. */
#pragma once

#include "mesh/adjacency.h"

enum {
    WEDGE_LIMIT = 64 /* Faces; a Node with more does not tear */
};

/* Faces that follow each other around a Node, across seams too. Each is `spokes[i].face`, and ends
 * at the Edge where the next begins. */
typedef struct Wedge {
    NodeHandle node;
    Spoke spokes[WEDGE_LIMIT];
    int count;
    bool closed; /* the first follows the last */
} Wedge;

/* The other Edge at the Node of a spoke's Face, and its far end. */
static inline EdgeHandle spoke_edge_behind(const Mesh *mesh, Spoke spoke)
{
    const Face *face = mesh_face(mesh, spoke.face);
    return face->edges[previous_corner(face_corner_of(face, spoke.vert))];
}

static inline VertHandle spoke_vert_behind(const Mesh *mesh, Spoke spoke)
{
    return mesh_vert_opposite(mesh, spoke.face, spoke.edge);
}

/* The whole fan that a Face of the Node is in; a closed one begins with it. False if it is over the
 * limit. */
bool wedge_of_fan(const Mesh *mesh, NodeHandle node, FaceHandle face, Wedge *fan);

/* Which of its Faces begins at the Edge to `far`, or -1. */
int wedge_place_of(const Mesh *mesh, const Wedge *wedge, NodeHandle far);

/* `count` Faces of a fan from its Face `first`, going on from its last to its first. */
Wedge wedge_part(const Wedge *fan, int first, int count);

/* From the Face `first` to the one that ends at the Node `last`. False if none does. */
bool wedge_between(const Mesh *mesh, NodeHandle node, FaceHandle first, NodeHandle last,
                   Wedge *wedge);
