/* Keeps a frame that nothing drives from gaining energy.
 *
 * BDF2 loses energy in the long run, but its error swings by about 1% within a period, and each
 * step is solved only to a tolerance. What a frame gains by that is taken from its velocities
 * again. */
#pragma once

#include "simulation/step/step.h"

/* As a frame starts. A zeroed EnergyBudget is empty. */
typedef struct EnergyBudget {
    bool applies;
    Vec3Array positions;
    DoubleArray rigid_energies; /* J, by body: of its height and its motion as a whole */
    IntArray pins;              /* their nodes */
    double kinetic_energy;      /* J */
} EnergyBudget;

void energy_budget_free(EnergyBudget *budget);

/* After the state is loaded. */
Status energy_budget_open(EnergyBudget *budget, Step *step, const State *state);

/* After the frame's last step. A lone body `is_overdrawn` if it gained more than could be taken. */
Status energy_budget_close(const EnergyBudget *budget, Step *step, bool *is_overdrawn,
                           Error *error);
