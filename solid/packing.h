/* Carries a solid between its SolidState and a Packed. Each is as a Kind has it. */
#pragma once

#include "model/kind.h"

Status solid_list_nodes(const Model *model, const State *state, int index, NodeStateArray *nodes);
Status solid_pack(const Model *model, const State *state, int index, Packed *packed);
void solid_unpack(const Packed *packed, const PackedObject *object, State *state);
