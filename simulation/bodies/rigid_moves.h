/* The rigid objects' part in a step. The linear solve moves their free nodes rigidly, and contact
 * makes each such move a true rotation. */
#pragma once

#include "contact/move.h"
#include "gpu/tables/host_terms.h"
#include "simulation/bodies/bodies.h"

typedef ARRAY(RigidMove) RigidMoveArray;

/* For a new mesh: one for each object, or none if no object is rigid. */
Status rigid_moves_reset(RigidMoveArray *rigids, const Packed *packed);

/* Once a step has its loads. The bodies must be measured at its start. */
void rigid_moves_begin(RigidMoveArray *rigids, Bodies *bodies, const Packed *packed,
                       const NodeLoad *loads);

/* After all other terms: adds those that keep the linear solve from moving a body off its pins. */
Status rigid_moves_hold(const Move *move, int object_count, HostTerms *host);
