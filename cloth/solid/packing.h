/* The solids' part of a Packed. */
#pragma once

#include "cloth/packed.h"

/* Fills the nodes from `first_solid_node` on, and the tetrahedra, and appends every pin. */
Status solids_pack(Packed *packed, const Model *model, const State *state);

/* Writes positions, velocities and rest shapes back. */
void solids_unpack(const Packed *packed, State *state);
