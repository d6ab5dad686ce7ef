/* The kinds of soft object, with their working memory. Nothing else in this folder names one. */
#pragma once

#include "model/world.h"

extern const Kind *const KINDS[SOFT_KINDS];

/* A zeroed Kinds is closed. */
typedef struct Kinds {
    void *work[SOFT_KINDS];
} Kinds;

/* Close them even if this fails. */
Status kinds_open(Kinds *kinds, World *world);
void kinds_close(Kinds *kinds);

/* Runs a stage for each kind that has it. As TRY does, it returns a failure. */
#define TRY_KINDS(kinds, stage, ...)                                                               \
    for (int each = 0; each < SOFT_KINDS; each++) {                                                \
        TRY(KINDS[each]->stage ? KINDS[each]->stage((kinds)->work[each], __VA_ARGS__)              \
                               : STATUS_OK);                                                       \
    }

/* Runs the stage `tear`, last kind first: cloth's cuts keep clear of the others as they then are.
 */
Status kinds_tear(Kinds *kinds, State *state, bool is_settled, BreakResult *result,
                  FrameOutput *output);
