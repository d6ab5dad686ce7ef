/* A body-centred cubic lattice round a surface, turned and spaced so that its planes lie in the
 * surface's flat faces. A box then keeps its faces, edges and corners exactly. */
#pragma once

#include "mesh/surface/surface.h"

enum {
    CLEAR_LAYERS = 2 /* of cells, on each side, that are clear of the surface */
};

/* A point's number is even for the low corner of a cell, and one more for that cell's centre. A
 * zeroed Lattice is empty. */
typedef struct Lattice {
    double spacing;        /* that was asked for */
    Vec3 axes[3];          /* right-handed */
    DoubleArray planes[3]; /* where each layer of cells starts, and where the last ends */
    int cells[3];
    int strides[3]; /* from a point to its like in the next cell */
    int point_count;
} Lattice;

/* STATUS_BAD_INPUT, without a message, if it would have over LATTICE_POINT_LIMIT points. */
Status lattice_fit(Lattice *lattice, const Surface *surface, double spacing);
void lattice_free(Lattice *lattice);

/* The low corner of a cell. */
static inline int lattice_point(const Lattice *lattice, int x, int y, int z)
{
    return x * lattice->strides[0] + y * lattice->strides[1] + z * lattice->strides[2];
}

static inline int lattice_layer(const Lattice *lattice, int point, int axis)
{
    return point / lattice->strides[axis] % lattice->cells[axis];
}
