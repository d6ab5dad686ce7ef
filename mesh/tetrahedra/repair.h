/* Makes tetrahedra from a file or a host fit to simulate. */
#pragma once

#include "base/warning.h"
#include "mesh/tetrahedra/solid_mesh.h"

/* Takes positions and nodes; leaves the mesh connected and valid. Turns inverted tetrahedra over
 * and drops flat and doubled ones, with one warning for each kind. Nodes keep their indices, so
 * some may be unused: see solid_mesh_compact. Refuses indices out of range, positions that are not
 * finite, tetrahedra that overlap at a face, and a mesh with no volume.
 * `name` starts every message. */
Status solid_mesh_repair(SolidMesh *mesh, const char *name, WarningArray *warnings, Error *error);

/* One kind of fault: how many tetrahedra have it, and where the first is. */
typedef struct FaultCount {
    int count;
    Vec3 position;
} FaultCount;

typedef struct SolidProblems {
    FaultCount inverted;
    FaultCount flat;
    FaultCount doubled;
} SolidProblems;

/* The same, with counts in place of warnings. */
Status solid_mesh_repair_counting(SolidMesh *mesh, const char *name, SolidProblems *problems,
                                  Error *error);
