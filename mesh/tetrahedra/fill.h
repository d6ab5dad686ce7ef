/* Fills a closed surface with tetrahedra. */
#pragma once

#include "base/cancel.h"
#include "base/warning.h"
#include "mesh/tetrahedra/solid_mesh.h"

/* Fills an empty `mesh`, and leaves it empty on failure. The mesh is connected and valid, and uses
 * every node. `edge` is about the length of its edges, in the surface's units, so place the surface
 * first. Parts too thin for it get shorter ones, or the warning `thin_parts`. The surface needs no
 * mending: it may cross itself, have small holes, or wind either way. Refuses one that encloses
 * nothing, and an edge that would make over TETRAHEDRON_LIMIT. `name`, such as the file's, starts
 * every message. */
Status surface_fill(const Surface *surface, double edge, const char *name, Cancel cancel,
                    SolidMesh *mesh, WarningArray *warnings, Error *error);
