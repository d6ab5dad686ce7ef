/* Keeps a step that is not solved from adding energy, which would feed on itself and explode. */
#pragma once

#include "simulation/step/energy.h"

/* J: what gravity and pressure do as the nodes move. */
double work_of_loads(const Packed *packed, Vec3 gravity, const Vec3 *from, const Vec3 *to);

typedef struct UnsolvedStep {
    Energy *energy;
    const Packed *packed;
    const HostTerms *host; /* as last linearised */
    Vec3 gravity;
    Move move; /* free of collisions */
    int point_count;
} UnsolvedStep;

/* Shortens the whole move, until the kinetic energy and the work done on the scene pay for the
 * strain that it makes. Gives what is then left, in joules. */
Status dissipation_shorten(const UnsolvedStep *step, double *kinetic_energy, Error *error);

/* After that move is taken: slows the nodes to that energy, and each to its speed before. The next
 * step must not use their history. */
void dissipation_limit_speeds(Packed *packed, double kinetic_energy);
