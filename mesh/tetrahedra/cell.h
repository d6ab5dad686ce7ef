/* Splits a pyramid, a prism or a hexahedron into tetrahedra, without new nodes. */
#pragma once

#include "mesh/tetrahedra/solid_mesh.h"

/* Each is its number of corners, which are ordered as in Gmsh: the base, counter-clockwise seen
 * from inside, then the apex or the corner above each of the base's. */
typedef enum CellKind {
    CELL_TETRAHEDRON = 4,
    CELL_PYRAMID = 5,
    CELL_PRISM = 6,
    CELL_HEXAHEDRON = 8
} CellKind;

/* Appends the tetrahedra, unconnected. A quadrilateral is split through its lowest node, so cells
 * that share one agree on it. */
Status solid_mesh_add_cell(SolidMesh *mesh, CellKind kind, const int *nodes);
