/* A panel's edge can curl over so that its thread runs through the panel itself. Pulling on that
 * thread only clamps the fold, and the seam never closes: the edge must be unrolled first. */
#pragma once

#include "mesh/mesh.h"

/* The weighted sum of the Nodes is zero once the cloth between them lies flat. */
typedef struct Curl {
    NodeHandle nodes[4]; /* a thread's end, then the corners of the Face in its way */
    double weights[4];   /* the largest is 1 in size */
} Curl;

/* False if neither end of the thread is curled behind the cloth near it. */
bool find_curl(const Mesh *mesh, EdgeHandle thread, Curl *curl);
