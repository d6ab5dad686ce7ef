/* How the solid kernels' tables are laid out, in the tiles of nodes/layout.h. The host and the
 * kernels both read this. */
#pragma once

#include "gpu/kernels/nodes/layout.h"

/* A tetrahedron abcd is 15 values (Allard, Courtecuisse and Faure 2011): its four rows in one
 * table, and these in another. Its rest frame has a at the origin, b on the x axis and c in the xy
 * plane. J is its strain-displacement matrix, times six volumes, over bx. */
enum {
    TETRAHEDRON_NODES = 4,
    TETRAHEDRON_BX = 0,
    TETRAHEDRON_CX = 1,
    TETRAHEDRON_CY = 2,
    TETRAHEDRON_D = 3, /* 3 */
    TETRAHEDRON_LAMBDA =
        6,               /* Lame's first parameter, less TRAIT_SWELL, times bx^2 over 36 volumes */
    TETRAHEDRON_MU2 = 7, /* twice the second, likewise */
    TETRAHEDRON_JB = 8,  /* 3: J's entries for b; those for c and d are rest coordinates */
    TETRAHEDRON_FIELDS = 11
};

/* How a tetrahedron departs from linear elasticity. */
enum {
    TRAIT_DAMPING = 0, /* s */
    TRAIT_YIELD = 1,   /* the norm of deviatoric strain past which it flows */
    TRAIT_CRUSH = 2,   /* J: the stiffness against being crushed, times its volume */
    TRAIT_SWELL = 3, /* J: the part of Lame's first parameter that acts on true volume, likewise */
    TRAIT_FIELDS = 4
};

/* A tetrahedron as the step starts. */
enum {
    OUTSET_EDGES = 0,  /* 9: from a to b, c and d */
    OUTSET_STRAIN = 9, /* 6, in the rest frame */
    OUTSET_FIELDS = 15
};

/* It couples ab, bc, ca, ad, bd and cd. */
enum {
    TETRAHEDRON_COUPLINGS = 6
};
#define COUPLING_START(coupling) ((coupling) % 3)
#define COUPLING_END(coupling) ((coupling) < 3 ? ((coupling) + 1) % 3 : 3)
