/* Tears cloth that is stretched past its `tear_strain`, between the steps of a frame. */
#pragma once

#include "base/sort.h"
#include "cloth/contact/guard.h"
#include "cloth/simulation.h"
#include "cloth/tearing/strain.h"

/* Working memory, ready once its first three are set. It holds nothing that changes a result. */
typedef struct Tearing {
    const Model *model;
    Remesher *remesher;
    Guard *guard;
    int rounds;     /* in this frame, for the watcher */
    double seconds; /* spent in this frame */
    NodeStrainArray strains;
    Flood flood;
    KeyedArray tips;   /* Node slots, the most strained first */
    KeyedArray starts; /* likewise, of Nodes where a new tear may start */
    ARRAY(EdgeHandle) threads;
} Tearing;

void tearing_free(Tearing *tearing);

bool model_can_tear(const Model *model);

typedef struct TearResult {
    bool changed; /* some mesh has */
    bool tore;
} TearResult;

/* Lengthens each cloth's tears by a few edges, or starts one. The cloth has settled if its steps
 * are long again. */
Status tearing_advance(Tearing *tearing, State *state, bool is_settled, TearResult *result,
                       FrameOutput *output);

/* Counts the report's faces again, and its islands, if the model can tear. */
Status tearing_report(const Model *model, const State *state, FrameReport *report);
