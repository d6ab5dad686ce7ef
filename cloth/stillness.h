/* Tells when a scene is so still that sizing it anew would change next to nothing. */
#pragma once

#include "cloth/model.h"
#include "cloth/state.h"

/* Whether the frame after `state` may keep its meshes. Every few frames it may not, however still,
 * so that slow change is followed too. */
bool stillness_spares_remesh(const Model *model, const State *state);
