/* Where a solid breaks: the weakest sheet of faces that goes right through it near a plane. */
#pragma once

#include "model/objects/solid_state.h"
#include "solid/fracture/min_cut.h"

/* Working memory, ready once its first two are set. */
typedef struct Section {
    const SolidState *state;
    const double *overloads; /* by tetrahedron: its strain over the strain at which it tears */
    Vec3 pull;               /* the plane's normal */
    /* The slab about the plane, as far as it hangs together, and the first tetrahedra beyond it. */
    IntArray tetrahedra;
    CellArray cells;  /* one for each of those */
    IntArray cell_of; /* by tetrahedron: one more than its cell, or 0 */
    IntArray queue;
} Section;

void section_free(Section *section);

/* Finds the slab through a node of the tetrahedron `seed`, across the unit vector `pull`. Gives the
 * mean overload in the plane. */
Status section_find(Section *section, int seed, int node, Vec3 pull, double *overload);

/* Replaces `sides` with 4 tetrahedron + side for each face to part, or with none if there is no
 * way through. No face has a node whose `room` is 0. */
Status section_choose(Section *section, const double *room, IntArray *sides);
