/* Whether an operation would spoil the faces that it replaces. For this folder only. */
#pragma once

#include "remesh/remesher.h"

/* A face that is, or would be. */
typedef struct Facet {
    const Vert *verts[3];
} Facet;

/* Each new face takes the place of the old one with the same index; other old ones just go. */
typedef struct Change {
    Facet before[RING_LIMIT];
    Facet after[RING_LIMIT];
    int before_count;
    int after_count;
} Change;

/* Each is true if the change is too bad in its own way, and worse than what is there. */
bool worsens_shape(Remesher *remesher, const Change *change);
bool makes_sliver(Remesher *remesher, const Change *change);    /* far worse than a bad shape */
bool worsens_lengths(Remesher *remesher, const Change *change); /* of edges at the first corners */
bool strays_from_input(Remesher *remesher, const Change *change); /* to the input */
bool distorts_uvs(const Remesher *remesher, const Change *change);
bool adds_strain(Remesher *remesher, const Change *change);

/* Whether the new faces pass too far from the rest point of a Vert that they lose. */
bool loses_point(const Remesher *remesher, const Change *change, Vec3 rest);
