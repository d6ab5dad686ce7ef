/* A cloth as contact sees it. These are a Kind's functions. */
#pragma once

#include "model/kind.h"

ContactObject cloth_surface(const Model *model, int index);
Status cloth_read_surface(const Model *model, const State *state, int index,
                          ContactObject *surface);

/* Marks the nodes of overstretched faces, if the cloth has enough of them. */
void cloth_mark_overstretched(const Model *model, const Packed *packed, const PackedObject *object,
                              const Vec3 *points, uint8_t *marks);
