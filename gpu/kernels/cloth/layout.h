/* The cloth kernels' tables, in the tiles of nodes/layout.h. The host and the kernels both read
 * this. Side k of a face runs from corner k to the next. */
#pragma once

#include "gpu/kernels/nodes/layout.h"

/* Integers for each face. */
enum {
    STENCIL_CORNERS = 0, /* 3 rows */
    STENCIL_WINGS = 3,   /* 3 rows: the far corner across each side; its own at a boundary */
    STENCIL_ACROSS = 6,  /* 3 places in a table of sides: each side's other half, or a zero */
    STENCIL_FIELDS = 9,
    STENCIL_NODES = 6,
    FACE_CORNERS = 3
};

/* What a face's stretch depends on. Stiffnesses are times its rest area. */
enum {
    MEMBRANE_GRADIENTS = 0, /* 4: of the shape functions of corners 1 and 2, along warp and weft */
    MEMBRANE_WARP = 4,
    MEMBRANE_WEFT = 5,
    MEMBRANE_CROSS = 6, /* Poisson's coupling of the two */
    MEMBRANE_SHEAR = 7,
    MEMBRANE_LIMIT_ONSET = 8,      /* the Green strain at which the limit's band starts */
    MEMBRANE_LIMIT_BAND = 9,       /* its width */
    MEMBRANE_LIMIT_STIFFNESS = 10, /* at the onset; 0 without a limit */
    MEMBRANE_DAMPING = 11,         /* s; for bending too */
    MEMBRANE_FIELDS = 12
};

/* What a face's bending depends on; three values each, by side. */
enum {
    BENDING_OWN = 0,    /* moment at a side for a tilt there */
    BENDING_NEXT = 3,   /* moment at a side for a tilt at the next, and the reverse */
    BENDING_SHARE = 6,  /* the part of the edge's angle that tilts this face */
    BENDING_GIVE = 9,   /* a safe change of the edge's free angle for a moment; 0 at a clamp */
    BENDING_HINGE = 12, /* an upper bound on the edge's stiffness */
    BENDING_REST_COSINE = 15,
    BENDING_REST_SINE = 18,
    BENDING_RIPPLE =
        21, /* kg m^2: a moment that resists the edge's turning, over its rate squared */
    BENDING_FIELDS = 24
};

/* A face as the step starts. */
enum {
    START_OFFSETS = 0,  /* 15: from corner 0 to corners 1 and 2 and the wings */
    START_STRAIN = 15,  /* 3 */
    START_ANGLES = 18,  /* 3: from rest */
    START_COSINES = 21, /* 3: of the whole angles */
    START_SINES = 24,
    START_RAMP_ONSET = 27, /* of limit.h. The ramp outlasts the step. */
    START_RAMP_STIFFNESS = 28,
    START_FIELDS = 29
};

/* A table of sides has one field for each. */
enum {
    SIDE_FIELDS = 3
};
