/* The energy that a step minimises, on a device: every kind's Elements, inertia and air, as a
 * function of each node's displacement. Arrays here go by node; rows are its own affair.
 */
#pragma once

#include "gpu/tables/host_terms.h"
#include "model/kind.h"

typedef struct Energy Energy;

/* `kinds` is by ObjectKind. The device and pool must outlive it. */
Status energy_create(const Kind *const *kinds, Device *device, Pool *pool, Energy **energy);
void energy_free(Energy *energy);

/* Between frames: gives up what the next linearisation writes anew, to leave room for output. */
void energy_discard_blocks(Energy *energy);

/* Holds the Hessian and forces after energy_sum_forces, ready to assemble. */
System *energy_system(const Energy *energy);

/* Takes a new mesh, or a new set of fixed nodes. It restarts too. If nothing else has changed, the
 * tables are kept, and the results are the same. */
Status energy_set_mesh(Energy *energy, const Model *model, const Packed *packed, Error *error);
uint64_t energy_mesh_checksum(const Energy *energy);

/* Puts the elements' own unknowns, such as cloth's free angles, back to zero. */
void energy_restart(Energy *energy);

/* After a step: lets the elements that are past yield at the packed positions flow. */
Status energy_flow(Energy *energy, Packed *packed);

/* Starts a step of `length` seconds from `positions`. */
Status energy_start_step(Energy *energy, const Vec3 *positions, double length);
Status energy_set_loads(Energy *energy, const Vec3 *positions, const NodeLoad *loads);

/* Puts the nodes at `from` displaced to `to`, and relaxes the elements' own unknowns by some
 * sweeps. */
Status energy_move(Energy *energy, const Vec3 *from, const Vec3 *to, int sweeps);

/* Updates the elements' multipliers, once that displacement is a Newton iteration's answer. */
void energy_follow(Energy *energy);

/* The three fill the system at the present displacement. The first may be left out, and the last is
 * then told so. */
Status energy_set_terms(Energy *energy, const HostTerms *host, Error *error);
void energy_linearise(Energy *energy);
Status energy_sum_forces(Energy *energy, bool has_terms);

typedef enum SystemVector {
    SYSTEM_FORCES,
    SYSTEM_SOLUTION,
} SystemVector;

/* For terms that the system cannot hold. A fixed node's value must be zero. */
Status energy_get_vector(Energy *energy, SystemVector vector, Vec3 *values, int node_count,
                         Error *error);
Status energy_set_vector(Energy *energy, SystemVector vector, const Vec3 *values);

/* The change of energy, in joules, over `step_size` times the system's solution, with those fixed.
 */
Status energy_change(Energy *energy, double step_size, double *change, Error *error);
/* The same, and in the same wait copies that solution: the direction of the next move. */
Status energy_read_direction(Energy *energy, double step_size, Vec3Array *direction, double *change,
                             Error *error);

/* Replaces each of `steps` with the change of elastic energy alone, from `at` over that many times
 * the way to `to`, in a step that starts at `from`. It replaces the displacement and the direction.
 */
Status energy_strain_changes(Energy *energy, const Vec3 *from, const Vec3 *at, const Vec3 *to,
                             double *steps, int count, Error *error);
