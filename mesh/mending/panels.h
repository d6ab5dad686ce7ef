/* The panels of a Draft: its sets of faces that edges join, as the input has them. */
#pragma once

#include "mesh/mending/draft.h"

typedef struct Panel {
    double area;
    int polygons;
    double facet_cosine; /* of the sharpest turn between its faces that is no crease */
} Panel;

/* A zeroed Panels is empty. */
typedef struct Panels {
    const Draft *draft;
    double reach;      /* m: positions this close are at one place */
    IntArray panel_of; /* by input face */
    ARRAY(Panel) list;
    KeyedArray sewn;   /* pairs of panels that a thread ties where they touch, sorted */
    IntArray boundary; /* the sides that have no face across them */
} Panels;

Status panels_find(Panels *panels, Draft *draft);
/* Lists the boundary anew, after the draft has changed. */
Status panels_find_boundary(Panels *panels, Draft *draft);
void panels_free(Panels *panels);

static inline int panel_of_side(const Panels *panels, int side)
{
    return panels->panel_of.items[panels->draft->input_face.items[side / 3]];
}

/* These take two sides that run along one line. */
bool sides_lie_on_each_other(const Panels *panels, int side, int other);
/* Not if they are layers, or if threads say how their panels meet. */
bool sides_may_join(const Panels *panels, int side, int other);

/* Splits the boundary wherever a side that may join it ends inside one of its own. */
Status split_t_junctions(Draft *draft, const Panels *panels);
