/* A solid as contact sees it: the sides that have no neighbour, over all of its nodes. */
#pragma once

#include "model/kind.h"

/* As a Kind's. */
ContactObject solid_surface(const Model *model, int index);
Status solid_read_surface(const Model *model, const State *state, int index,
                          ContactObject *surface);
