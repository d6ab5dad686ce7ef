/* Keeps lower layers, and a garment's other panels, out of its seams. Threads do not collide, so
 * cloth that reaches through an open seam would be caught in it as it closes. */
#pragma once

#include "contact/geometry/surface_query.h"
#include "model/packed.h"

/* A zeroed ThreadPulls has none. */
typedef struct ThreadPulls {
    ContactArray pulls; /* as a Tangles' */
    SurfaceQuery query;
    BoundsArray boxes; /* scratch, as are the rest */
    IntArray pieces;
    ByteArray is_on_outline;
    IntArray layered; /* the pulls that the next two are for */
    Vec3Array places;
    Vec3Array ways;
} ThreadPulls;

void thread_pulls_free(ThreadPulls *threads);

/* Replaces the pulls with one for each place where a short thread passes through a lower layer. It
 * takes the thread out, and that cloth in. Marks those threads as caught. Adds one for each thread
 * that passes just within the outline of another panel of its own cloth. */
Status thread_pulls_find(ThreadPulls *threads, const Surfaces *surfaces, Packed *packed,
                         const Vec3 *points);
