/* Takes away what a lattice leaves of parts that are too thin for it. */
#pragma once

#include "mesh/tetrahedra/solid_mesh.h"

/* Removes tetrahedra until the boundary touches itself at no edge or node, then every island but
 * the largest whose volume is under `fragment`. The mesh must be connected, and stays so. */
Status trim(SolidMesh *mesh, double fragment);
