/* The solids' part of the energy that a step minimises: see energy.h, which alone calls this.
 * Without tetrahedra, nothing here touches the device. */
#pragma once

#include "cloth/solid/tetrahedron_tables.h"

/* A zeroed SolidEnergy needs only its device. */
typedef struct SolidEnergy {
    Device *device;
    int count; /* of tetrahedra, with their padding; 0 if there are none */
    int first_coupling;
    TetrahedronTables tables;
    Buffer *corners, *tetrahedra, *traits, *outsets;
    Buffer *source_starts, *sources, *corner_forces, *partials;
} SolidEnergy;

void solid_energy_free(SolidEnergy *energy);

/* For a system whose rows are ordered. Appends to `couplings`. */
Status solid_energy_set_mesh(SolidEnergy *energy, const Packed *packed, const System *system,
                             CouplingArray *couplings);

/* Lets the tetrahedra that are past yield at the packed positions flow. */
Status solid_energy_flow(SolidEnergy *energy, Packed *packed, Pool *pool, bool *any_yields);

/* Every buffer here has a quad a row, and `rate` is 1 over the step. */
void solid_energy_start_step(SolidEnergy *energy, const Buffer *coarse_positions,
                             const Buffer *fine_positions);
/* Fills the system's blocks, and adds to `forces`. */
void solid_energy_linearise(SolidEnergy *energy, const System *system, const Buffer *shifts,
                            float rate, Buffer *forces);
/* In joules, over `reach` times the system's solution. */
Status solid_energy_change(SolidEnergy *energy, const System *system, const Buffer *shifts,
                           float rate, double reach, double *change, Error *error);
