/* A cloth's Mesh as flat arrays, and back. Nodes and faces are numbered by mesh_number. These are a
 * Kind's functions. */
#pragma once

#include "model/kind.h"

Status cloth_list_nodes(const Model *model, const State *state, int index, NodeStateArray *nodes);
Status cloth_pack(const Model *model, const State *state, int index, Packed *packed);
void cloth_unpack(const Packed *packed, const PackedObject *object, State *state);
