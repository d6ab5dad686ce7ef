/* Orders a packed mesh for a System, and builds the tables that the cloth kernels read. */
#pragma once

#include "cloth/element.h"
#include "cloth/row_tables.h"
#include "cloth/tiling.h"

/* A zeroed FaceTables is empty. gpu/kernels/cloth/layout.h describes the tables. */
typedef struct FaceTables {
    Tiling tiling; /* its padding's values are zero */
    IntArray stencils;
    CouplingArray couplings;

    struct {
        Buffer *stencils, *membranes, *bendings, *source_starts, *sources;
    } device;

    NodeLinkArray links;
    ARRAY(Plate) plates;
} FaceTables;

/* Orders the system's rows, the solids' too, and lists the faces' stencils and couplings. */
Status face_tables_connect(FaceTables *tables, const Packed *packed, Rows rows);

/* After that, fills the device's tables. It changes nothing in the system. */
Status face_tables_measure(FaceTables *tables, const Model *model, const Packed *packed, Rows rows);

void face_tables_free(FaceTables *tables);
