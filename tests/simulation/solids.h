/* Solids for a Rig, and measures of them that share no code with the simulator. */
#pragma once

#include "spatial/bounds.h"
#include "tests/simulation/rig.h"

SolidMaterial test_jelly(void);

/* Adds a solid of the test jelly, and takes over the mesh, which it connects. */
Solid *rig_add_solid(Rig *rig, SolidMesh mesh);
/* Fills the surface, and frees it. */
Solid *rig_fill_solid(Rig *rig, Surface surface, double edge);
Solid *rig_add_block(Rig *rig, Vec3 size, Vec3 centre, double edge);

/* Adds a group that holds the nodes from `low` to `high` along z. */
PinGroup *pin_layer(Solid *solid, double low, double high);
/* Keys a steady move from time 0, which then stops. */
void pin_move(PinGroup *group, double seconds, Vec3 translate, Vec3 degrees);

double solid_volume(const SolidState *state);
Bounds solid_bounds(const SolidState *state);
/* The largest change of any edge's length, as a share. */
double solid_edge_strain(const SolidState *state);
/* Of the tetrahedra that hang together: how many sets, and the size of the smallest. */
int solid_pieces(const SolidState *state, int *smallest);

/* Runs the frames. After each, fails if any surface crosses another or itself, a node is under a
 * plane at z = 0, a solid's surface is not closed and manifold, or there was a warning. */
void rig_run_checked(Rig *rig, int frames);
