/* A solid as its boundary's tables and its tetrahedra's, which debugtool/viewer/data/solids.js
 * reads. */
#include "debugtool/page/page.h"
#include "mesh/tetrahedra/islands.h"

typedef struct SolidWork {
    Surface boundary;
    IntArray nodes;
    Vec3Array rests;
    IntArray pins;
} SolidWork;

static Status put_boundary(SolidWork *work, Page *page, int object, const SolidMesh *mesh,
                           const Vec3 *positions, const int *pins)
{
    TRY(solid_mesh_surface(mesh, positions, &work->boundary, &work->nodes));
    for (int index = 0; index < work->nodes.count; index++) {
        int node = work->nodes.items[index];
        TRY(array_push(&work->rests, mesh->positions.items[node]));
        TRY(array_push(&work->pins, pins ? pins[node] : NO_PIN));
    }
    return page_put_surface(page, object, &work->boundary, work->rests.items, work->pins.items);
}

static Status put_points(Tables *tables, TableShape shape, const Vec3 *points, int count)
{
    Table *table = NULL;
    TRY(tables_open(tables, shape, count, &table));
    for (int row = 0; row < count; row++) {
        table_set_point(table, row, points[row]);
    }
    return STATUS_OK;
}

/* Four nodes, how far on each neighbour is (0 for none), and the island. */
static Status put_tetrahedra(Tables *tables, int object, const SolidMesh *mesh, Islands *islands)
{
    Table *table = NULL;
    TRY(islands_find(mesh, islands));
    TRY(tables_open(tables, (TableShape){object, "tetrahedra", 9, 1}, mesh->tetrahedra.count,
                    &table));
    for (int index = 0; index < mesh->tetrahedra.count; index++) {
        const Tetrahedron *tetrahedron = &mesh->tetrahedra.items[index];
        double row[9] = {[8] = islands->of_tetrahedron.items[index]};
        for (int corner = 0; corner < 4; corner++) {
            int neighbour = tetrahedron->neighbours[corner];
            row[corner] = tetrahedron->nodes[corner];
            row[4 + corner] = neighbour == NO_NEIGHBOUR ? 0 : neighbour - index;
        }
        table_set(table, index, row);
    }
    return STATUS_OK;
}

static Status put_inside(Tables *tables, int object, const SolidMesh *mesh, const Vec3 *positions,
                         Islands *islands)
{
    const Vec3Array *rests = &mesh->positions;
    double unit = page_unit_for(bounds_of(rests->items, rests->count));
    TRY(put_points(tables, (TableShape){object, "solid_rest", 3, unit}, rests->items,
                   rests->count));
    TRY(put_points(tables, (TableShape){object, "solid_position", 3, unit}, positions,
                   rests->count));
    return put_tetrahedra(tables, object, mesh, islands);
}

Status page_put_solid(Page *page, int object, const SolidMesh *mesh, const Vec3 *positions,
                      const int *pins)
{
    SolidWork work = {0};
    SCOPED(islands_free) Islands islands = {0};
    Status status = put_boundary(&work, page, object, mesh, positions, pins);
    surface_free(&work.boundary);
    array_free(&work.nodes, &work.rests, &work.pins);
    TRY(status);
    return put_inside(&page->tables, object, mesh, positions, &islands);
}
