/* A cone from the lowest node over the faces that it is not in (Dompierre, Labbé, Vallet and
 * Camarero 1999). */
#include "mesh/tetrahedra/cell.h"

typedef struct CellFace {
    int count;      /* 0 ends a list */
    int corners[4]; /* counter-clockwise seen from inside */
} CellFace;

static const CellFace PYRAMID[] = {{4, {0, 1, 2, 3}}, {3, {0, 4, 1}}, {3, {1, 4, 2}},
                                   {3, {2, 4, 3}},    {3, {3, 4, 0}}, {0}};
static const CellFace PRISM[] = {{3, {0, 1, 2}},    {3, {3, 5, 4}},    {4, {0, 3, 4, 1}},
                                 {4, {1, 4, 5, 2}}, {4, {2, 5, 3, 0}}, {0}};
static const CellFace HEXAHEDRON[] = {{4, {0, 1, 2, 3}},
                                      {4, {4, 7, 6, 5}},
                                      {4, {0, 4, 5, 1}},
                                      {4, {1, 5, 6, 2}},
                                      {4, {2, 6, 7, 3}},
                                      {4, {3, 7, 4, 0}},
                                      {0}};

static int place_of_lowest(const int *nodes, int count)
{
    int lowest = 0;
    for (int place = 1; place < count; place++) {
        lowest = nodes[place] < nodes[lowest] ? place : lowest;
    }
    return lowest;
}

static Status add_cone(SolidMesh *mesh, const CellFace *face, const int *nodes, int apex)
{
    int ring[4] = {0};
    for (int corner = 0; corner < face->count; corner++) {
        ring[corner] = nodes[face->corners[corner]];
    }
    int first = place_of_lowest(ring, face->count);
    for (int step = 1; ring[first] != apex && step + 1 < face->count; step++) {
        int added[4] = {ring[first], ring[(first + step) % face->count],
                        ring[(first + step + 1) % face->count], apex};
        TRY(solid_mesh_add(mesh, added));
    }
    return STATUS_OK;
}

Status solid_mesh_add_cell(SolidMesh *mesh, CellKind kind, const int *nodes)
{
    if (kind == CELL_TETRAHEDRON) {
        return solid_mesh_add(mesh, nodes);
    }
    int apex = nodes[place_of_lowest(nodes, (int)kind)];
    const CellFace *face = kind == CELL_PYRAMID ? PYRAMID : kind == CELL_PRISM ? PRISM : HEXAHEDRON;
    for (; face->count > 0; face++) {
        TRY(add_cone(mesh, face, nodes, apex));
    }
    return STATUS_OK;
}
