/* Breaks solids that are stretched past their `tear_strain`, between the steps of a frame. */
#pragma once

#include "base/sort.h"
#include "contact/contact.h"
#include "model/packed.h"
#include "solid/fracture/crack.h"
#include "solid/fracture/section.h"

/* Working memory. It holds nothing that changes a result, and a zeroed one is ready. */
typedef struct Fracture {
    DoubleArray overloads; /* by tetrahedron: its strain over `tear_strain`; 0 if it is slack */
    KeyedArray starts;     /* the nodes where a crack may start, the most strained first */
    Section section;
    IntArray sides; /* of the crack that is being tried */
    Cracker cracker;
} Fracture;

void fracture_free(Fracture *fracture);

/* Breaks each solid once at most. `packed` and `contacts` are those of the step that
 * left the state as it is. */
Status fracture_advance(Fracture *fracture, const Model *model, const Packed *packed,
                        const ContactArray *contacts, State *state, bool *cracked);
