/* Makes tetrahedra from a file or a host fit to simulate. */
#pragma once

#include "base/warning.h"
#include "mesh/solid/solid_mesh.h"

/* Takes positions and nodes; leaves the mesh connected and valid. Turns inverted tetrahedra over
 * and drops flat and doubled ones, with one warning for each kind. Nodes keep their indices, so
 * some may be unused: see solid_mesh_compact. Refuses indices out of range, positions that are not
 * finite, tetrahedra that overlap at a face, and a mesh with no volume. A transform that mirrors
 * inverts them all, which is undone without a warning. `name` starts every message. */
Status solid_mesh_repair(SolidMesh *mesh, const char *name, WarningArray *warnings, Error *error);
