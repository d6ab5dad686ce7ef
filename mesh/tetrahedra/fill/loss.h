/* How much of a surface a filled mesh does not reach: fins and spikes that are too thin for it. */
#pragma once

#include "mesh/tetrahedra/fill/shell.h"
#include "mesh/tetrahedra/solid_mesh.h"

typedef struct Loss {
    double share;  /* of the area */
    Vec3 position; /* of one such place */
} Loss;

/* Counts what is exposed and farther than `reach` from the mesh's boundary. */
Status loss_measure(const SolidMesh *mesh, const Shell *shell, double reach, Loss *loss);
