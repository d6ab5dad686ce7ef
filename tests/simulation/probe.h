/* The cloth and solid kernels on one small mesh, as functions of its positions. */
#pragma once

#include "simulation/step/energy.h"
#include "tests/simulation/rig.h"

enum {
    PROBE_NODES = 128 /* at most */
};

typedef struct Field {
    Vec3 at[PROBE_NODES];
} Field;

/* Add a cloth, a solid or both to the rig, then open it. */
typedef struct Probe {
    Rig rig;
    Packed packed;
    Energy *energy;
    int nodes;
    Field start; /* where the step starts; damping and inertia act from here */
    NodeLoad loads[PROBE_NODES];
    int sweeps; /* of the free angles, at each new set of positions */
} Probe;

/* The nodes have next to no inertia, and the free angles stay at zero, until changed. */
void probe_open(Probe *probe, const char *device);
void probe_free(Probe *probe);

Field probe_forces(Probe *probe, const Field *positions);
double probe_energy_change(Probe *probe, const Field *positions, const Field *move);
/* The assembled Hessian at `positions`, times `move`. */
Field probe_hessian_times(Probe *probe, const Field *positions, const Field *move);

/* a + factor b */
Field field_add(const Field *a, const Field *b, double factor);
double field_dot(const Field *a, const Field *b);
/* The length of a - b over that of b. */
double field_difference(const Field *a, const Field *b);
