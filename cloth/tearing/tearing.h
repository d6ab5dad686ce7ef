/* Tears cloth that is stretched past its `tear_strain`, between the steps of a frame. */
#pragma once

#include "base/sort.h"
#include "cloth/remeshing/editor.h"
#include "cloth/tearing/strain.h"

/* Working memory, ready once `editor` is set. It holds nothing that changes a result. */
typedef struct Tearing {
    Editor *editor;
    int rounds; /* in this frame, for the watcher */
    NodeStrainArray strains;
    Flood flood;
    KeyedArray tips;   /* Node slots, the most strained first */
    KeyedArray starts; /* likewise, of Nodes where a new tear may start */
    ARRAY(EdgeHandle) threads;
} Tearing;

void tearing_free(Tearing *tearing);

/* Lengthens each cloth's tears by a few edges, or starts one. The cloth has settled if its steps
 * are long again. */
Status tearing_advance(Tearing *tearing, State *state, bool is_settled, BreakResult *result,
                       FrameOutput *output);
