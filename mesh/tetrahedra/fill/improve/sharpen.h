/* Gives a filled mesh back the corners and creases that its lattice cut off, where the tetrahedra
 * stay fair (after Doran, Chang and Bridson 2013). */
#pragma once

#include "base/cancel.h"
#include "mesh/tetrahedra/fill/octree.h"
#include "mesh/tetrahedra/fill/shell.h"
#include "mesh/tetrahedra/solid_mesh.h"

/* Also smooths poor tetrahedra. Only positions change. */
Status sharpen(SolidMesh *mesh, const Shell *shell, const Octree *octree, Cancel cancel,
               Error *error);
