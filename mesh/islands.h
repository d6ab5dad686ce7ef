/* The pieces of a mesh: Nodes that Faces join. Threads join nothing. */
#pragma once

#include "mesh/mesh.h"

/* Gives each Node, in slot order, its island. They count from 0, in the order of their first Nodes.
 */
Status mesh_find_islands(const Mesh *mesh, IntArray *islands, int *count);
