/* The small steps that operations are made of. Each keeps the links both ways and notes what it
 * touched, so a diff cannot disagree with the mesh. Between steps the mesh need not be valid. */
#pragma once

#include "mesh/adjacency.h"
#include "mesh/diff.h"

typedef struct Edit {
    Mesh *mesh;
    MeshDiff *diff; /* may be NULL */
    Status status;  /* fails if the diff runs out of memory; the steps themselves never fail */
} Edit;

/* The most elements that an edit will add. */
typedef struct EditRoom {
    int nodes, verts, edges, faces;
} EditRoom;

/* Reserves the room, so that an operation is done whole or not at all, and so that pointers to
 * elements stay good until it ends. */
Status edit_begin(Edit *edit, Mesh *mesh, MeshDiff *diff, EditRoom room);

/* These give an element that the caller is about to change. */
Node *edit_node(Edit *edit, NodeHandle node);
Vert *edit_vert(Edit *edit, VertHandle vert);
Edge *edit_edge(Edit *edit, EdgeHandle edge);
Face *edit_face(Edit *edit, FaceHandle face);

NodeHandle edit_add_node(Edit *edit, Vec3 position, int pin);
VertHandle edit_add_vert(Edit *edit, NodeHandle node, Vec3 rest, Address address);
EdgeHandle edit_add_edge(Edit *edit, VertHandle a, VertHandle b, uint32_t flags);
/* Each of its Edges must be free in the direction that the Face runs. */
FaceHandle edit_add_face(Edit *edit, Face face);
void edit_join_twins(Edit *edit, EdgeHandle a, EdgeHandle b);

/* Gives a Face the Edge `edge` in place of `old`, which must then be removed. */
void edit_replace_side(Edit *edit, FaceHandle face, EdgeHandle old, EdgeHandle edge);
/* Makes every Edge of `vert` end at `onto` instead. Their Faces are the caller's to change. */
void edit_move_edges(Edit *edit, VertHandle vert, VertHandle onto);

void edit_remove_face(Edit *edit, FaceHandle face);
/* No Face may have it. Its twin must be removed too, or joined to another. */
void edit_remove_edge(Edit *edit, EdgeHandle edge);
/* It must have no Edges, and its Node another Vert. */
void edit_remove_vert(Edit *edit, VertHandle vert);
/* With its Verts, which must have no Edges. */
void edit_remove_node(Edit *edit, NodeHandle node);

/* Field by field, which leaves the padding zero, so that equal meshes have equal bytes. */
static inline void vert_set_address(Vert *vert, Address address)
{
    vert->address.face = address.face;
    for (int corner = 0; corner < 3; corner++) {
        vert->address.weights[corner] = address.weights[corner];
    }
}
