/* Builds the tables that the solid kernels read. */
#pragma once

#include "gpu/system.h"
#include "gpu/tables/tiling.h"
#include "model/packed.h"

/* A zeroed TetrahedronTables is empty. gpu/kernels/solid/layout.h describes the tables. */
typedef struct TetrahedronTables {
    Tiling tiling;
    IntArray corners;
    FloatArray tetrahedra;
    FloatArray traits;
} TetrahedronTables;

/* Appends the tetrahedra's edges, by which a System orders its rows. */
Status tetrahedra_link(const Packed *packed, NodeLinkArray *links);

/* For a system whose rows are ordered. Appends to `couplings`. */
Status tetrahedron_tables_build(TetrahedronTables *tables, const Packed *packed,
                                const System *system, CouplingArray *couplings);

/* After one tetrahedron's rest shape has changed. */
void tetrahedron_tables_reshape(TetrahedronTables *tables, const Packed *packed, int index);

void tetrahedron_tables_free(TetrahedronTables *tables);
