/* A mesh of tetrahedra in two contiguous arrays. */
#pragma once

#include "mesh/surface/surface.h"
#include "mesh/tetrahedra/tetrahedron.h"

typedef ARRAY(Tetrahedron) TetrahedronArray;

/* A zeroed SolidMesh is empty. */
typedef struct SolidMesh {
    Vec3Array positions; /* at rest; some may be in no tetrahedron */
    TetrahedronArray tetrahedra;
} SolidMesh;

void solid_mesh_free(SolidMesh *mesh);
Status solid_mesh_copy(SolidMesh *copy, const SolidMesh *mesh);
double solid_mesh_volume(const SolidMesh *mesh);
double solid_mesh_volume_of(const SolidMesh *mesh, int tetrahedron);
DihedralRange solid_mesh_dihedral_range(const SolidMesh *mesh);

/* Appends a tetrahedron that has no neighbours yet. */
Status solid_mesh_add(SolidMesh *mesh, const int nodes[4]);

/* Sets every neighbour from the nodes, which must be in range: two tetrahedra are neighbours if
 * they have a side in common, wound against each other. Linear time. Refuses a side that two wind
 * alike, as three on one side must, since those overlap. */
Status solid_mesh_connect(SolidMesh *mesh, Error *error);

/* Refuses, naming the first fault: an index out of range, a position that is not finite, a volume
 * that is not positive, a neighbour that does not share the side or does not point back. The
 * arrays may hold anything. */
Status solid_mesh_validate(const SolidMesh *mesh, Error *error);

/* In constant time: the last tetrahedron takes the index. Nodes stay. */
void solid_mesh_remove(SolidMesh *mesh, int tetrahedron);

/* Makes the two tetrahedra at a side no longer neighbours, as a crack does. Nodes stay shared. */
void solid_mesh_detach(SolidMesh *mesh, int tetrahedron, int side);

/* Drops the positions that are in no tetrahedron; the rest keep their order. Replaces `node_of`
 * with the new index of each old node, or -1. */
Status solid_mesh_compact(SolidMesh *mesh, IntArray *node_of);

/* The nodes of a side, counter-clockwise seen from outside. */
static inline Triangle tetrahedron_side(const Tetrahedron *tetrahedron, int side)
{
    const int *nodes = tetrahedron->nodes;
    const int *corners = SIDE_CORNERS[side];
    return (Triangle){{nodes[corners[0]], nodes[corners[1]], nodes[corners[2]]}};
}

/* Replaces `faces` with the sides that have no neighbour, wound outward, as indices of the mesh's
 * nodes. `sides`, unless NULL, gets 4 tetrahedron + side for each. */
Status solid_mesh_boundary(const SolidMesh *mesh, TriangleArray *faces, IntArray *sides);

/* Replaces `marks` with a byte for each node: 1 if it is in such a side, else 0. */
Status solid_mesh_mark_boundary(const SolidMesh *mesh, ByteArray *marks);

/* Replaces `surface` with the boundary over only the nodes that they use, in rising order, taken
 * from `positions` (one for each node of the mesh). `nodes` gets the mesh's node for each. */
Status solid_mesh_surface(const SolidMesh *mesh, const Vec3 *positions, Surface *surface,
                          IntArray *nodes);
