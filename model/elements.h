/* One kind's part of the energy that a step minimises, on a device. simulation/step/energy.c calls
 * these in the order that they stand in. `self` is the kind's working memory. */
#pragma once

#include "gpu/tables/row_tables.h"
#include "model/packed.h"

/* What a kernel over elements reads. Each buffer has a quad a row. */
typedef struct ElementPass {
    Rows rows;
    float rate;                                      /* 1 over the step's length */
    const Buffer *coarse_positions, *fine_positions; /* their sum is where the step starts */
    const Buffer *shifts;                            /* from there */
    /* By node, on the host: in `start_step` where the step starts, and in `relax` the shifts' ends.
     */
    const Vec3 *positions;
} ElementPass;

/* The elements' forces on their corners, and how each row finds its own: see gpu/tables/tiling.h.
 */
typedef struct CornerForces {
    const Buffer *source_starts, *sources, *forces;
} CornerForces;

/* Those marked optional may be NULL. */
typedef struct Elements {
    size_t size; /* of `self`, which starts zeroed */
    void (*free)(void *self);

    /* For a new mesh. While the hash stays the same, only `restart` is called. */
    uint64_t (*hash)(const Packed *packed, uint64_t seed);
    /* Appends the links by which the system orders its rows. */
    Status (*link)(const Packed *packed, NodeLinkArray *links);
    /* Appends the pairs of rows that it couples, and gives the number of elements with their
     * padding. If that is 0, nothing below is called. The first kind's never is: see energy.c. */
    Status (*connect)(void *self, const Packed *packed, Rows rows, Pattern *pattern, int *count);
    /* Fills the device's tables, while another thread sets the system's pattern. */
    Status (*measure)(void *self, const Model *model, const Packed *packed, Rows rows);
    /* Optional: puts any unknowns that the elements keep for themselves back to zero, by the next
     * `start_step`. */
    void (*restart)(void *self);

    void (*start_step)(void *self, const ElementPass *pass);
    /* Optional: relaxes those unknowns at new shifts. */
    void (*relax)(void *self, const ElementPass *pass, int sweeps);
    /* Optional: updates any multipliers, where the shifts are a Newton iteration's answer. */
    void (*follow)(void *self, const ElementPass *pass);
    /* Fills its blocks and dyads of the system. */
    CornerForces (*linearise)(void *self, const ElementPass *pass);
    /* Writes partial sums of the change of energy over `step_size` times the system's solution. */
    void (*change)(void *self, const ElementPass *pass, float step_size, Buffer *partials);
    /* Optional, after a step is taken: keeps in `packed` what outlasts the step. Tells whether it
     * may have changed a rest shape. */
    Status (*flow)(void *self, Packed *packed, Rows rows, bool *changed);
} Elements;
