/* A cloth's fit as a table with a row for each Node's slot, which debugtool/viewer/data/mesh.js
 * reads. */
#include "debugtool/page/page.h"

/* Each is stored as this many times asinh(value / unit): good to 2% from a few units up. */
#define FIT_STEPS 32
#define DISTANCE_UNIT 1e-3 /* m */
#define PRESSURE_UNIT 1.0  /* Pa */

Status page_put_fit(Page *page, int object, const Mesh *mesh, const NodeFit *fits)
{
    Table *table = NULL;
    TRY(tables_open(&page->tables, (TableShape){object, "fit", 2, 1.0 / FIT_STEPS},
                    mesh->nodes.slots, &table));
    FOR_EACH_NODE (mesh, node) {
        NodeFit fit = fits[node.index];
        table_set(
            table, (int)node.index,
            (double[]){asinh(fit.distance / DISTANCE_UNIT), asinh(fit.pressure / PRESSURE_UNIT)});
    }
    return STATUS_OK;
}
