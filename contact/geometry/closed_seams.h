/* Rest distances across welded seams, whose two sides lie apart on the input. */
#pragma once

#include "contact/geometry/patch.h"
#include "contact/geometry/spacing.h"
#include "mesh/numbering.h"
#include "spatial/closest.h"

/* By side, in the space of the cloth's shape points. Both sides run the same way. */
typedef struct SeamEdge {
    Vec3 ends[2][2];
} SeamEdge;

/* A zeroed ClosedSeams has none. The arrays by point mean something only if there are edges. */
typedef struct ClosedSeams {
    ARRAY(SeamEdge) edges;
    IntArray nearest;      /* by point: one more than a seam edge that is near it, or 0 */
    Vec3Array images;      /* where each of the points' Verts is */
    IntArray first_images; /* by point, and one more */
    IntArray queue;
} ClosedSeams;

void closed_seams_free(ClosedSeams *seams);

/* For the points of `tessellation` that are within `reach` metres of a seam. */
Status closed_seams_find(ClosedSeams *seams, const Tessellation *tessellation, double reach,
                         const Mesh *mesh, Spacing spacing, const Numbering *numbering);

/* A pair's distance once the cloth is laid flat across a seam near it; infinite if there is none.
 * The points are the cloth's own. */
double closed_seams_distance(const ClosedSeams *seams, PairKind kind, const int points[4]);
