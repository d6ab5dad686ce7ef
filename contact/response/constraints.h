/* The contacts that were last linearised, with their forces. */
#pragma once

#include "contact/contact.h"
#include "gpu/kernels/contact/layout.h"

/* Of the unit force: what the barrier gives where a collider presses hardest. */
#define MOST_SQUEEZE 12

typedef struct Constraints {
    int count;
    const Contact *contacts; /* lent by their ContactSet */
    FloatArray fields;       /* CONSTRAINT_FIELDS for each, in tiles */
} Constraints;

/* Later fields follow at intervals of BIN_ROWS. */
static inline float *constraint_field(const Constraints *constraints, int index, int field)
{
    size_t tile = (unsigned)index / BIN_ROWS;
    return constraints->fields.items + (tile * CONSTRAINT_FIELDS + (unsigned)field) * BIN_ROWS +
           (unsigned)index % BIN_ROWS;
}

/* N: its multiplier's. */
static inline double constraint_push(const Constraints *constraints, int index)
{
    return *constraint_field(constraints, index, CONSTRAINT_MULTIPLIER);
}

/* N: the most that it pushes while pins or colliders give way to it. */
static inline float constraint_most_squeeze(const Constraints *constraints, int index)
{
    return MOST_SQUEEZE * *constraint_field(constraints, index, CONSTRAINT_UNIT_FORCE);
}
