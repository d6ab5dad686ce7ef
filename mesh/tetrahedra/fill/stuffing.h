/* Isosurface stuffing (Labelle and Shewchuk 2007): the tetrahedra of an octree, warped and clipped
 * to a surface. */
#pragma once

#include "mesh/tetrahedra/fill/sides.h"
#include "mesh/tetrahedra/solid_mesh.h"

/* Fills an empty `mesh`, unconnected, perhaps with no tetrahedra and with unused nodes. Points that
 * are warped become SIDE_ON. */
Status stuff(const Octree *octree, const Shell *shell, ByteArray *sides, Cancel cancel,
             SolidMesh *mesh, Error *error);
