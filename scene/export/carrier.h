/* Moves the vertices of a fixed mesh with the adaptive one. */
#pragma once

#include "model/state.h"
#include "remesh/reference/locate.h"

typedef struct Carrier {
    const Reference *reference;
    const Mesh *mesh;
    /* The mesh cuts the corners of the input, so each vertex keeps its offset from its Face. Cloth
     * that is flat at rest has such offsets only as it starts. */
    bool keeps_offsets;
} Carrier;

Carrier carrier_of(const Model *model, const State *state, int cloth);

/* `position` comes in as the input has it. */
void carry_vertex(const Carrier *carrier, MeshPoint point, Vec3 *position, Vec3 *velocity);
