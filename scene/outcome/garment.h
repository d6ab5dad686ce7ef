/* Whether a garment is dressed: sewn, clear of crossings, and where it was put on its body. */
#pragma once

#include "base/json/json.h"
#include "scene/scene.h"

/* A pattern, or any cloth whose input has a seam. */
bool cloth_is_sewn(const Cloth *cloth);

/* Adds the verdict, its reasons and its figures to `row`. The model must have the inputs of the
 * State's frame. `warnings` are the run's. */
Status judge_garment(const Model *model, const State *state, int cloth,
                     const WarningArray *warnings, json_t *row);
