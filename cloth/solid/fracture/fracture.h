/* Breaks solids that are stretched past their `tear_strain`, between the steps of a frame. */
#pragma once

#include "base/sort.h"
#include "cloth/contact/sweep.h"
#include "cloth/packed.h"
#include "cloth/solid/fracture/crack.h"
#include "cloth/solid/fracture/section.h"

/* Working memory. It holds nothing that changes a result, and a zeroed one is ready. */
typedef struct Fracture {
    DoubleArray overloads; /* by tetrahedron: its strain over `tear_strain`; 0 if it is slack */
    KeyedArray starts;     /* the nodes where a crack may start, the most strained first */
    Section section;
    IntArray sides; /* of the crack that is being tried */
    Cracker cracker;
} Fracture;

void fracture_free(Fracture *fracture);

bool model_can_fracture(const Model *model);

/* Breaks each solid once at most. `packed` and `touches` are those of the step that
 * left the state as it is. */
Status fracture_advance(Fracture *fracture, const Model *model, const Packed *packed,
                        const TouchArray *touches, State *state, bool *cracked);
