/* Leads threads over shoulders and under arms.
 *
 * A straight thread often passes through the body. Its panels slide round to meet on whichever side
 * they happen to drift to, which may put a shoulder seam in the armpit. So a level thread that runs
 * near the top or the underside of a part of a collider is moved out to that side, and kept there.
 */
#pragma once

#include "contact/geometry/surfaces.h"
#include "model/packed.h"
#include "spatial/morton_tree.h"

/* Keeps a point of a thread at or beyond a level along `way`, which goes from `level` to `goal`. */
typedef struct Guide {
    int thread;
    double share; /* of the way from the thread's first node */
    Vec3 way;     /* up or down, of unit length */
    double level; /* m: where that point is as the frame starts */
    double goal;  /* m */
} Guide;

/* A face of a collider that looks up or down. */
typedef struct Ledge {
    Vec3 corners[3];
    bool looks_up;
} Ledge;

/* A zeroed Guides is empty. */
typedef struct Guides {
    ARRAY(Guide) list;
    double time; /* s: when they were found */
    ARRAY(Ledge) ledges;
    MortonTree tree; /* of the ledges */
    IntArray near;
} Guides;

/* Replaces the guides with those for contact's points as a frame starts at `time`. */
Status guides_find(Guides *guides, const Model *model, const Packed *packed,
                   const Surfaces *surfaces, const Vec3 *points, double time);
void guides_free(Guides *guides);
