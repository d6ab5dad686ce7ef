/* Runs a rig while checking, by brute force, that nothing crosses after any step or remesh. */
#pragma once

#include "tests/simulation/rig.h"

Collider *rig_add_plane(Rig *rig, double height, double friction);
/* Takes over the surface. */
Collider *rig_add_collider(Rig *rig, Surface surface, double friction);

typedef struct Audit {
    int checks;
    int crossings;  /* the most at any check */
    int faults;     /* of the meshes, over all frames */
    int dents;      /* the most collider points that have given way, at a frame's end */
    int iterations; /* Newton's */
    int steps;
    double fastest; /* m/s: of any point of a cloth or a rigid body, over a step */
} Audit;

/* Cloth is checked against cloth from when it is first apart. Colliders are checked where they were
 * simulated, unless one has let go or cloth is still in one. */
Audit rig_run_audited(Rig *rig, int frames);

/* In the rig's present frame. */
int rig_crossings(const Rig *rig);
