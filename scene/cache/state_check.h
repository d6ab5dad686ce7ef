#pragma once

#include "model/model.h"
#include "model/state.h"

/* Refuses a State, with a mesh for each cloth, that names anything which it or the Model lacks. A
 * checksum shows that a file is as it was written; this, that it is safe to use. */
Status state_check(const State *state, const Model *model, Error *error);

/* The same for the part of a mesh that frame_get_outline reads. */
bool outline_is_sound(const Mesh *mesh, const Cloth *cloth);
