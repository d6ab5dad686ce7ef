/* An edge that is flipped or collapsed on bent cloth cuts across the bend, and a weld draws two
 * nodes together. No load is behind that strain, so it must tear nothing while it relaxes. */
#pragma once

#include "cloth/tearing/strain.h"
#include "model/state.h"

/* Working memory. Zeroed, it is ready. */
typedef struct StrainGauge {
    NodeStrainArray strains;
    DoubleArray peaks; /* by cloth, before the remesh */
} StrainGauge;

void strain_gauge_free(StrainGauge *gauge);

/* Before and after a remesh: adds to each cloth's false strain what its peak strain has gained. */
Status false_strain_begin(StrainGauge *gauge, const Model *model, const State *state);
Status false_strain_end(StrainGauge *gauge, const Model *model, State *state);

/* After each of the steps that follow, for a cloth that can tear. Gives how much of the `strains`
 * of its Nodes may be false. */
double false_strain_relax(const Model *model, State *state, int cloth,
                          const NodeStrainArray *strains);
