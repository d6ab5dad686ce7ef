/* A surface's sharp edges, and the corners where they meet or turn. */
#pragma once

#include "mesh/tetrahedra/face_tree.h"
#include "mesh/tetrahedra/fill/pieces.h"

/* A zeroed Creases is empty. A found one must not move. */
typedef struct Creases {
    Surface lines; /* each crease as a face without area; its positions are borrowed */
    FaceTree tree;
    Vec3Array corners;
} Creases;

Status creases_find(Creases *creases, const Pieces *pieces);
void creases_free(Creases *creases);

/* False if no crease is nearer than `reach`. */
bool creases_nearest(const Creases *creases, Vec3 point, double reach, Vec3 *nearest);
