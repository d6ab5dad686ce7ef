#pragma once

#include "mesh/surface/surface.h"

/* Which mesh is recorded. */
typedef struct SnapshotSubject {
    int frame;
    int cloth;
    const Surface *input; /* that its addresses name, for UVs; may be NULL */
    int round;            /* 0 for a frame's remesh; its tears count from 1 */
} SnapshotSubject;
