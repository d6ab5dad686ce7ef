/* Takes away what a lattice leaves of parts that are too thin for it. */
#pragma once

#include "mesh/tetrahedra/fill/octree.h"
#include "mesh/tetrahedra/fill/shell.h"
#include "mesh/tetrahedra/solid_mesh.h"

/* Removes tetrahedra until the boundary touches itself at no edge or node, then the islands that
 * are mere fragments, but never the largest. The mesh must be connected, and stays so. */
Status trim(SolidMesh *mesh, const Shell *shell, const Octree *octree);
