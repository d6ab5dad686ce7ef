/* Orders a packed mesh for a System, and builds the tables that the cloth kernels read. */
#pragma once

#include "cloth/element.h"
#include "cloth/tiling.h"
#include "gpu/system.h"

/* A zeroed FaceTables is empty. gpu/kernels/cloth_layout.h describes the tables. */
typedef struct FaceTables {
    Tiling tiling; /* its padding's values are zero */
    IntArray stencils;
    FloatArray membranes;
    FloatArray bendings;
    CouplingArray couplings;

    NodeLinkArray links;
    ARRAY(Plate) plates;
} FaceTables;

/* Also orders the system's rows, the solids' too. */
Status face_tables_build(FaceTables *tables, const Model *model, const Packed *packed,
                         System *system, Pool *pool);
void face_tables_free(FaceTables *tables);
