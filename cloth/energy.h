/* The energy that a step minimises, on a device: stretch, bending, solids, damping, inertia and
 * air, as a function of each node's displacement. Arrays here go by node; rows are its own affair.
 */
#pragma once

#include "cloth/packed.h"
#include "cloth/row_tables.h"

typedef struct Energy Energy;

/* The device and pool must outlive it. */
Status energy_create(Device *device, Pool *pool, Energy **energy);
void energy_free(Energy *energy);

/* Holds the Hessian and forces after energy_linearise, ready to assemble. */
/* Between frames: gives up what the next linearisation writes anew, to leave room for output. */
void energy_rest(Energy *energy);

System *energy_system(const Energy *energy);

/* Takes a new mesh, or a new set of fixed nodes. The free angles start again from zero. If
 * nothing else has changed, the tables are kept, and the results are the same. */
Status energy_set_mesh(Energy *energy, const Model *model, const Packed *packed, Error *error);

/* Puts the free angles back to zero. */
Status energy_clear_angles(Energy *energy);

/* After a step: lets the solids that are past yield at the packed positions flow. */
Status energy_flow(Energy *energy, Packed *packed);

/* Starts a step of `length` seconds from `positions`. */
Status energy_start_step(Energy *energy, const Vec3 *positions, double length);
Status energy_set_loads(Energy *energy, const Vec3 *positions, const NodeLoad *loads);

/* Puts the nodes at `from` displaced to `to`, and relaxes the edges' free angles by some sweeps. */
Status energy_move(Energy *energy, const Vec3 *from, const Vec3 *to, int sweeps);

/* Fills the system at the present displacement. `outside_forces` are added, unless NULL. */
Status energy_linearise(Energy *energy, const Vec3 *outside_forces);

/* Copies the system's solution, which is the direction of the next move. */
Status energy_read_direction(Energy *energy, Vec3 *direction, int node_count, Error *error);

/* The change of energy, in joules, over `reach` times that direction, at fixed free angles. */
Status energy_change(Energy *energy, double reach, double *change, Error *error);
