/* Builds the tables that the cloth kernels read. */
#pragma once

#include "cloth/elements/shell.h"
#include "gpu/tables/row_tables.h"
#include "gpu/tables/tiling.h"

/* A zeroed FaceTables is empty. gpu/kernels/cloth/layout.h describes the tables. */
typedef struct FaceTables {
    Tiling tiling; /* its padding's values are zero */
    IntArray stencils;
    FloatArray bendings; /* a copy of the device's, only where cloth yields */

    struct {
        Buffer *stencils, *membranes, *bendings, *source_starts, *sources;
        Buffer *edge_dampings;
    } device;
    bool has_edge_dampings; /* as `cloth_faces` takes them */

    ARRAY(Plate) plates;
} FaceTables;

/* Appends the faces' edges, by which a System orders its rows. */
Status faces_link(const Packed *packed, NodeLinkArray *links);

/* For a system whose rows are ordered. Lists the faces' stencils, and fills the empty `pattern`.
 */
Status face_tables_connect(FaceTables *tables, const Packed *packed, Rows rows, Pattern *pattern);

/* After that, fills the device's tables. It changes nothing in the system. */
Status face_tables_measure(FaceTables *tables, const Model *model, const Packed *packed, Rows rows);

void face_tables_free(FaceTables *tables);
