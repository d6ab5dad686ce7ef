/* Neighbours in a mesh are far apart in memory, and a walk round a Node waits for one at a time. */
#pragma once

#include "mesh/mesh.h"

/* Asks for the Edges, Faces and neighbours of each Node's first Vert. Handles may be stale. */
void mesh_prefetch_rings(const Mesh *mesh, const NodeHandle *nodes, int count);
