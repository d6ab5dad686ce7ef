/* Moves the nodes of a filled mesh so as to raise the quality of their worst tetrahedron, by a
 * pattern search. Nodes on the surface, or on a crease, stay on it, and the boundary never crosses
 * itself. */
#pragma once

#include "base/sort.h"
#include "mesh/tetrahedra/fill/improve/creases.h"
#include "mesh/tetrahedra/fill/octree.h"
#include "mesh/tetrahedra/fill/shell.h"
#include "mesh/tetrahedra/solid_mesh.h"

typedef enum Tie {
    TIE_NONE,
    TIE_SURFACE,
    TIE_CREASE,
    TIE_CORNER
} Tie;

typedef struct Move {
    int node;
    Vec3 from;
} Move;

/* The caller sets the first four, and zeroes the rest. A started one must not move. */
typedef struct Smoother {
    SolidMesh *mesh;
    const Shell *shell;
    const Creases *creases;
    const Octree *octree;
    DoubleArray spacings; /* by node: of the cubes where it started */
    ByteArray ties;       /* by node */
    KeyedArray stars;     /* by rising node, each tetrahedron that it is in */
    IntArray star_starts;
    Surface boundary; /* its positions are the mesh's */
    FaceTree tree;    /* of the boundary, as it was at the start */
    IntArray near;
    ARRAY(Move) moves; /* of one attempt, so that it can be undone */
} Smoother;

/* Ties the nodes to where they are. */
Status smoother_start(Smoother *smoother);
void smoother_free(Smoother *smoother);

/* Smooths the nodes of every poor tetrahedron. */
Status smoother_improve(Smoother *smoother);

/* Moves a node, and its neighbours as need be, unless that leaves a poor tetrahedron. */
Status smoother_try_move(Smoother *smoother, int node, Vec3 target, Tie tie, bool *is_moved);
