/* A solid's inside, for a host. Nodes are numbered as its boundary's Shape has them, and then come
 * the inner ones. */
#pragma once

#include "mesh/solid/islands.h"
#include "scene/export/shape.h"

/* A zeroed Inside is empty. It is reused from frame to frame. */
typedef struct Inside {
    IntArray tetrahedron_nodes;
    IntArray islands; /* by node */
    IntArray index_of;
    Islands found;
} Inside;

void inside_free(Inside *inside);

/* Appends the inner nodes to the Shape of a solid's boundary. */
Status shape_add_inner_nodes(Shape *shape, const SolidState *state);

/* `shape` has its inner nodes. */
Status inside_find(Inside *inside, const Shape *shape, const SolidState *state);
