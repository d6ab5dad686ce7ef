/* The solids' part of a step's energy: elasticity, damping and plastic flow of tetrahedra. */
#pragma once

#include "model/elements.h"
#include "solid/elements/tetrahedron_tables.h"

/* The elements' `self`. */
typedef struct TetrahedronEnergy {
    TetrahedronTables tables;
    int first_coupling;
    Buffer *corners, *tetrahedra, *traits, *outsets;
    Buffer *source_starts, *sources, *corner_forces;
} TetrahedronEnergy;

extern const Elements TETRAHEDRON_ELEMENTS;
