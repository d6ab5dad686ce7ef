/* How far a garment has slid down the body that it was placed round. */
#pragma once

#include "model/state.h"

typedef struct Slip {
    int body;        /* the mesh collider nearest to the garment's middle at the start, or -1 */
    double distance; /* m; negative if it has risen, and infinite if a piece has left the body */
    double limit;    /* m: past this it has slid off */
} Slip;

/* The model must have the inputs of the State's frame. */
Status measure_slip(const Model *model, const State *state, int cloth, Slip *slip);
