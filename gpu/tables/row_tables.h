/* Carries values between the host's arrays by node and the kernels' tables by row. */
#pragma once

#include "gpu/system.h"

/* A node's own terms, in its displacement u: inertia |u - target|^2 / 2, and
 * drag hypot(normal . u - air, slow)^3 / 3. */
typedef struct NodeLoad {
    Vec3 target;
    double inertia; /* N/m; 0 fixes the node */
    Vec3 normal;
    double air;
    double drag;
    double slow;
} NodeLoad;

/* A system whose rows are ordered, and what to work with. */
typedef struct Rows {
    Device *device;
    Pool *pool;
    System *system;
} Rows;

/* A quad a row: `values`, less `origins` unless that is NULL. */
Status rows_write_quads(Rows rows, Buffer **table, const Vec3 *values, const Vec3 *origins);

/* Each position as the sum of two quads, which is exact to 48 bits. */
Status rows_write_positions(Rows rows, Buffer **coarse, Buffer **fine, const Vec3 *positions);

/* The ROW fields of gpu/kernels/nodes/layout.h. */
Status rows_write_loads(Rows rows, Buffer **table, const NodeLoad *loads, const Vec3 *positions);

/* From a view of a table with a quad a row. */
void rows_take_quads(Rows rows, const float *table, Vec3 *values, int node_count);
